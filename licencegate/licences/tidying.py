"""Undoes the way that a file was saved. Every line stays where it was."""

import re

_CHARACTERS = {
    **dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", ""),
    **dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u200a\u202f\u3000", " "),
    **dict.fromkeys("\u2018\u2019\u02bc", "'"),
    **dict.fromkeys("\u201c\u201d\u201e", '"'),
    **dict.fromkeys("\u2010\u2011\u2013\u2014", "-"),
    "\ufb00": "ff",
    "\ufb01": "fi",
    "\ufb02": "fl",
}
_ENTITIES = {
    **dict.fromkeys(("&nbsp;", "&#160;"), " "),
    **dict.fromkeys(("&#39;", "&#x27;", "&apos;", "&lsquo;", "&rsquo;", "&#8217;"), "'"),
    **dict.fromkeys(("&quot;", "&#34;", "&ldquo;", "&rdquo;"), '"'),
}
_LINE_END = re.compile(r"\r\r?\n|\r")
_SIGN_OF_MARGIN = re.compile(r"\n(?:@?REM |rem |dnl |:: |<!--)")
_MARGIN = re.compile(r"(?m)^(?:@?REM|rem|dnl|::)(?= |$)|^<!--|-->$|<br ?/?>$")
"""Comment marks and line breaks that would pass for words."""

_HEAD = 600


def tidy(text: str) -> str:
    if "\r" in text:
        text = _LINE_END.sub("\n", text)
    for table in (_ENTITIES if "&" in text else {}, {} if text.isascii() else _CHARACTERS):
        for odd, plain in table.items():
            if odd in text:
                text = text.replace(odd, plain)
    return _MARGIN.sub("", text) if "<br" in text or _SIGN_OF_MARGIN.search(text, 0, _HEAD) else text
