/* The list in which a user declares the encoding of a table. The values are iconv's names. */
/* global forms */
/* exported encodingField */
"use strict";

/** Send `control.value` as the `encoding` parameter. It is "" for UTF-8. */
function encodingField() {
    /* Excel on Windows saves in Microsoft's variants, which have more characters than the plain standards. */
    return forms.select("Encoding", [
        ["", "Unicode (UTF-8)"],
        ["CP950", "Traditional Chinese (Big5, CP950)"],
        ["BIG5-HKSCS", "Traditional Chinese, Hong Kong (Big5-HKSCS)"],
        ["GB18030", "Simplified Chinese (GB18030, GBK, GB2312)"],
        ["CP932", "Japanese (Shift_JIS, CP932)"],
        ["EUC-JP", "Japanese (EUC-JP)"],
        ["CP949", "Korean (EUC-KR, CP949)"],
        ["WINDOWS-1252", "Western European (Windows-1252, Latin-1)"],
        ["MACINTOSH", "Western European (Mac Roman)"],
        ["WINDOWS-1250", "Central European (Windows-1250)"],
        ["WINDOWS-1257", "Baltic (Windows-1257)"],
        ["WINDOWS-1251", "Cyrillic (Windows-1251)"],
        ["WINDOWS-1253", "Greek (Windows-1253)"],
        ["WINDOWS-1254", "Turkish (Windows-1254)"],
        ["WINDOWS-1255", "Hebrew (Windows-1255)"],
        ["WINDOWS-1256", "Arabic (Windows-1256)"],
        ["WINDOWS-874", "Thai (Windows-874)"],
        ["WINDOWS-1258", "Vietnamese (Windows-1258)"],
        ["UTF-16LE", "Unicode (UTF-16LE with no byte order mark)"],
    ], "", "If the file is refused as not valid UTF-8, choose the encoding that it was saved in.");
}
