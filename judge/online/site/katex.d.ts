/* What statement.js uses of KaTeX, which the server takes from the package libjs-katex. */
declare const katex: {
    render(tex: string, element: Element,
        options: {displayMode: boolean, macros: object, globalGroup: boolean, strict: boolean}): void;
};
