/* The server makes clutter.js from judge/submission/clutter.h. */
declare const CLUTTER_PATTERNS: string;
