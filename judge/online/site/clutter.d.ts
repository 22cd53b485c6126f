/* The server makes clutter.js from judge/support/clutter.h. */
declare const CLUTTER_PATTERNS: string;
