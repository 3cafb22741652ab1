"""The wordings that look like restrictions, and that ordinary permissive licences have."""

from licencegate.licences.texts.rules import wordings

_NOT = r"(?:(?:may|must|shall|can|could|might) ?(?:not|never)|(?:can|mustn|shan)'t)"
_NOTICE = (
    r"(?:notices?|headers?|copyrights?|attributions?|credits?|legends?|statements?|disclaimers?|"
    r"license (?:text|file|document))"
)
_NAME = r"(?:names?|trade ?marks?|service marks?|marks|logos?|branding)"

HARMLESS = wordings(
    ("compliance", r"(?:may|must|shall) not use .{0,80}? except in compliance"),
    (
        "endorse promote advertising publicity endorsement promotional",
        rf"(?:{_NOT}|not|may|shall|can) be used (?:to (?:endorse|promote)|"
        rf"(?:in|for) (?:any )?(?:advertis|publicity|endorse|promot))",
    ),
    (
        "name names trademark trademarks marks logo logos",
        rf"\b{_NAME}\b(?:(?!software|code)[^;]){{0,120}}?{_NOT} be used",
    ),
    (
        "name names trademark trademarks marks logo logos",
        rf"\b(?:(?:can)?not|no \w+ (?:is granted )?to|(?:right|permission|license) to) use "
        rf"(?:(?!software|code)[^;]){{0,40}}?\b{_NAME}",
    ),
    (
        "removed altered changed modified deleted",
        rf"{_NOTICE}[^;]{{0,50}}?(?:{_NOT}|not to) be (?:removed|altered|changed|modified|deleted)",
    ),
    ("alter remove modify change delete", rf"not (?:alter|remove|modify|change|delete)\b[^;]{{0,40}}?{_NOTICE}"),
    (
        "except",
        r"may not be copied, modified,? or distributed except (?:according to|in accordance with) "
        r"(?:those|these|the) terms",
    ),
    (
        "have need required obliged obligated",
        r"(?:not|n't|no|never) (?:have(?! (?:the |any )?(?:right|permission))|need|required|obliged|"
        r"obligated)(?: to)? \w+",
    ),
    ("trademark trademarks", r"no commercial use of (?:the|these|this) trademarks?"),
    (
        "only",
        r"\bonly (?:be (?:used|copied|distributed),? (?:\w+,? ){0,4})?(?:under|as authorized by) (?:the|this) "
        r"(?:same )?(?:[\w-]+ ){0,3}(?:license|terms)",
    ),
    (
        "no without",
        r"\b(?:no|without(?: any)?) (?:restrictions?|limits?|limitations?|fees?|royalt\w+|payment)(?: (?:on|for) \w+)?",
    ),
    ("limited only", r"\bnot (?:limited|only|just)\b"),
    (
        "version",
        r"(?:is not granted to|\b(?:re)?distribution)[^;]{0,80}under the terms of any other version"
        r"(?:[^;]{0,60}not permitted)?",
    ),
    (
        "needed required necessary payable due owed",
        r"\bno (?:\w+ ){1,3}(?:is|are) (?:needed|required|necessary|payable|due|owed)(?: to \w+)?",
    ),
    (
        "tested audited recommended ready suitable affiliated official endorsed advice",
        r"(?:\bnot|n't|never|only) (?:(?:been|yet|be|an?|legal) )*"
        r"(?:tested|audited|recommended|ready|suitable|affiliated|official|endorsed|advice)\b",
    ),
    (
        "i we",
        r"\b(?:i|we) (?:do not|don't|cannot|can't|will not|won't|never) "
        r"(?:make|earn|offer|provide|promise|guarantee|support|know|mind|care|charge|track|collect)\b",
    ),
    (
        "no",
        r"\bno (?:strings|promises?|guarantees?|support|need|obligations?|cost|charge|license requirements|"
        r"affiliation)\b",
    ),
    (
        "not t",
        r"\b(?:is|are)(?: not|n't) (?:an? (?!permit|allow)\w+|necessary|mandatory)|\b(?:has|have)(?: not|n't) been \w+|"
        r"\bdoes(?: not|n't) (?:collect|contain|send|track|depend|restrict|prevent|limit|require)\b",
    ),
    ("but", r"\bincluding,? (?:but )?without\b"),
    ("document", r"this document itself may not be modified"),
    ("requirement", r"the only requirement being"),
    ("following", r"is limited to the following conditions"),
    ("changing", r"changing it is not allowed"),
    ("legally", r"cannot be used legally without a (?:software )?license"),
    ("simply", r"cannot simply be copied and put under another"),
    ("modified", r"this license may not be modified"),
    (
        "commercial commercially noncommercial profit",
        r"\b(?:commercial(?:ly)?|for-profit)(?: \w+)?,? ?(?:and|or|and/or|as well as|/|,) ?(?:for )?"
        r"(?:non-? ?(?:commercial|profit)|personal|private|academic|educational|research)"
        r"|\b(?:non-? ?(?:commercial|profit)|personal|private|academic|educational|research)(?: \w+)?,? ?"
        r"(?:and|or|and/or|as well as|/|,) ?(?:for )?commercial",
    ),
    ("attribution", r"attribution[- ,]+non-? ?commercial"),
    ("organization organisation corporation", r"non-?profit (?:organi[sz]ation|corporation)"),
    ("government", r"government[^;]{0,200}restrict\w+|restricted rights"),
    ("law", r"(?:prohibited|not permitted) by (?:applicable )?law"),
    ("without no", r"\b(?:without|no) (?:any )?(?:additional|further) (?:terms|conditions|restrictions)"),
)
"""Cut out of a sentence before it is searched, so that a restriction beside them is still found."""

USUAL_CLAUSES = wordings(
    ("warranty warranties liable liability damages", r"\b(?:warrant(?:y|ies)|liable|liability|damages)\b"),
    ("governed", r"\bgoverned by\b.{0,60}\b(?:laws?|convention)\b"),
    ("contributing contribution contributions", r"^\W*(?:by contributing|(?:all |any )?contributions?)\b"),
    (
        "endorse promote advertising publicity trademark trademarks",
        r"\b(?:endorse|promote|(?:in|for|all) advertising|advertising (?:or|and|materials)|publicity|trademarks?)\b",
    ),
    (
        "notice notices disclaimer",
        r"\b(?:retain|reproduce|include|preserve|keep)\b.{0,60}\b(?:notices?|disclaimer)|"
        r"\bnotices?\b.{0,80}\b(?:included|retained|preserved|appears?|intact|removed|reproduced)",
    ),
    ("misrepresented marked", r"\b(?:misrepresented|plainly marked)"),
    ("not", r"\bnot (?:just|advised|limited)\b"),
    ("called", r"may not be called"),
    ("views", r"views and (?:conclusions|opinions)"),
)
"""Conditions that permissive licences already have, in any wording."""
