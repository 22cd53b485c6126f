/* Starts the site, once every other script has loaded. */
"use strict";
