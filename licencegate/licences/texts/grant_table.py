"""The wordings that tell a grant from a mention, and a choice from a list."""

import re

from licencegate.licences.tables import wordings

NOT_A_GRANT, PAST, FUTURE = wordings("not_a_grant"), wordings("past"), wordings("future")
CUSTOMARY_PAIRS, PUBLIC_DOMAIN = wordings("customary_pairs"), wordings("public_domain")
LEGAL_TERMS = wordings("legal_terms")

GRANTS = re.compile(
    r"\b(?:(?<!runs )(?<!run )under(?! (?:section|clause|one or more|the hood))|subject to|"
    r"(?:governed|covered|protected|bound) by|"
    r"(?:available|licensed|distributed|released|waived) (?:via|as|with|using|on|per|according to)|pursuant to|"
    r"public domain|in accordance with|"
    r"terms (?:and conditions )?of|(?:re)?licensed|carr(?:y|ies)|uses? (?:an?|the)|license (?:is|for [^:]{1,40} is)|"
    r"(?:has|have) the following license|(?:includes?|contains?) the following license)\b"
    r"|\blicens(?:es?|ing)(?:[- ](?:type|name|id|expression|identifier))?\W{0,2}[:=]|@license\b|module-license ?\("
)
"""Comes before the name of a licence that applies."""

GRANTS_AFTER = re.compile(
    r"[\])]?(?:[- ](?:style|like))?(?:[- ](?:dual[- ])?licensed|'?e?d\b| (?:license )?(?:applies|governs)| code\b"
    r"| license\)| (?:dual|tri)-?licens)"
)
DISCUSSES = re.compile(
    r"compatib|\b(?:issues?|conflicts?|successor|deleted|removed|replaced|switched|changed|means|if)\b"
)
"""A numbered GNU licence is taken to apply wherever it is named, unless one of these is near."""

INTRODUCES = re.compile(
    r"\b(?:(?:choose|choice) (?:between|of|from|either) (?:the )?|(?:is|are) (?:also |now |all )?)$"
)
NOTHING_BETWEEN = re.compile(
    r"(?:[\W\d]|_url_|\b(?:the|an?|terms|and|conditions|of|either|both|dual|permissive|standard|open|source|your|"
    r"choice|"
    r"following|under|licenses?|same|liberal|[a-d])\b)*+"
)

DISOWNS = (
    r"(?<!if )\b(?:not|no|never|unlike|similar|avoid|formerly|previously|instead|removed|deleted|differences)\b|n't\b|"
    r"compatib"
)
"""In a sentence with one of these words, a licence's address or bare name is not taken for a grant."""

FOR_A_PART = re.compile(
    r"\W*(?:the |all |its |our |[\w.-]+'s )?(?:(?P<docs>documentation|docs|logos?|artwork)\b(?!,| and | or )|"
    r"(?:(?:code|files|contents?|everything) (?:in|under|of) (?:the )?)?[`\"']?"
    r"(?P<path>[\w.-]+/[\w./*-]*|(?!this|entire|whole|root)[\w.-]+(?=[`\"']? (?:folder|(?:sub)?directory))))",
    re.IGNORECASE,
)
"""Opens a sentence whose subject is the documentation, the logo or one folder."""

DENIES = re.compile(
    r"(?:\b(?:not|never|longer|n't)(?: (?:be|been|being|mean|that|we're|we|are|is|it|itself|\w+ing|\w+ed|python|fall|"
    r"available))"
    r"{0,6} (?:under|by|to)|n't (?:\w+ ){0,2}under|\bunlike|\bnot|\bno|(?:\bnot|n't) (?:contain|include)|"
    r"\bfree (?:of|from)|\bavoid|(?:\bnot|n't) use|\bnot mean .{0,80}under|\b(?:in)?compatib\w+ (?:with|to)|"
    r"\bequivalent to|\bavailability set forth in|\bsimilar (?:in \w+ )?to|\bbased on the (?:text|wording)|"
    r"\binstead of|\brather than|\bconflicts? with|\b(?:was|were) (?:previously|formerly|once) (?:\w+ ){0,2}under|"
    r"\b(?:previously|formerly) (?:licensed|released|distributed) under|\bexception to|\bclause of|\bsections? \w+ of|"
    r"\b(?:combin|link|mix)\w+ (?:[\w'-]+ ){0,8}with (?:\w+ ){1,4}(?:that|which) (?:is|are) \w+ under|"
    r"\b(?:provisions|obligations|requirements|text|copy|definition|purposes|meaning) of|\bas defined (?:by|in)|"
    r"(?<!choose )(?<!choice )\bbetween|\bobey|\bsuch as|\be\.g\.,?)"
    r"(?: (?:the|an?|terms|of|any|version|gnu|original|v?\d[\d.]*)\b)*+ ?$"
)
"""Comes just before the name of a licence that does not apply."""

DENIAL_WORDS = re.compile(
    r"not|no |n't|never|longer|unlike|free [of][fr]|avoid|compatib|equivalent|availability|similar|based on|instead|"
    r"rather|conflict|previously|formerly|once|exception|clause of|section|combin|link|mix|provisions|obligations|"
    r"requirements|text of|copy of|definition|purposes|meaning|defined|between|obey|such as|e\.g|no$"
)
"""Every match of `DENIES` holds one of these, and they are much quicker to look for."""

DENIES_AFTER = re.compile(r"\)?(?: license)?[- ](?:(?:in)?compatib|contaminat|friendly|free\b|exception\b|faq)")

HEADING_FILLER = re.compile(
    r"_url_|_file_|\b(?:the|an?|gnu|licenses?|licensed|licensing|version|only|software|open|source|public|"
    r"international|"
    r"unported|generic|universal|domain|dedication|agreement|text|full|of|and|or|with|style|like|dual|new|revised|"
    r"january|february|june|november|see|check|file|for|details|copy|local|v|[a-c]|\w+-exception)\b|[\W\d]+"
)
"""What may stand beside a licence's name in a line that says nothing else."""

BYLINE = re.compile(r"(?:©|\(c\)|&copy;|\bcopyright\b| - |, see |\. see ).*")

CHOICE = re.compile(
    r"\b(?:dual(?:ly)?|bi|tri|triple|multi)[- ]?licens|\bdual \S.{2,50} licens|\bone or the other\b|"
    r"\beither\b(?! (?:version|express|case))|"
    r"\b(?:your|their|users?'?s?|licensee'?s?|recipient'?s?) (?:own )?(?:option|choice|choosing|election|discretion)|"
    r"\b(?:choose|choice of|pick|select|elect)\b(?! (?:of )?law)|"
    r"\b(?:any )?one of (?:the |these )?(?:following|two|three|licenses)\b|"
    r"\bwhichever|"
    r"\balternative (?:[\w/]+ ){0,3}licenses\b|\bany of (?:the following|these) licenses"
)
NO_CHOICE = re.compile(
    r"\b(?:comply with|satisfy|obey|follow|abide by|bound by|subject to) (?:the terms of )?(?:both|all(?! its))\b|"
    r"\bboth (?:[\w-]+ ){0,3}apply\b|\bsimultaneous|\brespectively\b|\bdepending on\b|\bas noted in\b|"
    r"\b(?:not|no|n't) (?:be |a |longer )?(?:dual|choose|choice)"
)

OFFER_WORDS = frozenset(
    {"dual", "dually", "duallicensed", "tri", "trilicensed", "triple", "either", "one"}
    | {"choose", "decide", "pick", "select", "choice", "option"}
)
"""Every match of `OFFERS` holds one of these."""

OFFERS = re.compile(
    r"\b(?:dual(?:ly)?|tri|triple)[- ]?licensed\b(?! (?:code|files|software))|\bunder (?:a )?dual[- ]licens|"
    r"\b(?:either|(?:any )?one) (?:one )?of (?:the |these |those )?(?:following |above )?(?:two |three |[23] )?"
    r"(?:[\w-]+ )?licenses|"
    r"\bunder (?:the terms of )?either license|\beither license may be|"
    r"\b(?:choose|decide|pick|select) (?:which(?:ever)?|either|between)(?: \w+){0,3} licenses?|"
    r"\blicenses\W{1,4}(?:you (?:may|can) )?(?:choose|pick) |"
    r"\bchoice of (?:exactly )?(?:one of|two|the following (?:two )?licenses)|"
    r"\bunder (?:the terms of )?either(?: of)? _file_|"
    r"\bunder .{0,60}_file_.{0,30}\bor\b.{0,40}_file_.{0,30}at your (?:option|choice)"
)
"""A choice, though the sentence does not name two licences."""

DUAL = re.compile(r"\bdual[- ]licens")

ALTERNATIVELY = re.compile(
    r"^\W*(?:alternatively\b|as an alternative\b|(?:you|this(?: \w+){1,2}|it) (?:may|can) (?:be )?"
    r"(?:also|alternatively|instead|optionally) (?:be )?(?:used?|(?:re)?distributed?|licensed|made available)\b|"
    r"or\b(?:\W*$|,| under| at your))"
)
OPENS_A_LIST = re.compile(r"(?::|\b(?:of|either|under|or|and))\W{0,2}$")
ENDS_A_LIST = re.compile(r"\W*(?:or|and|at (?:your|the \w+'?s) (?:option|choice|discretion|election))\W*$")

CONNECTIVE = re.compile(
    r"as published by (?:the )?free software foundation|"
    r"at (?:your|the \w+'?s) (?:own )?(?:option|choice|discretion|election)|"
    r"_url_|_file_|\b(?:the|an?|licenses?|under|terms|conditions|of|only|version|v|open|source|gnu|and|or|style|like|"
    r"see|"
    r"either|alternatively|which|is|available|at|found|international|universal|[a-d]|i{1,3}|with|"
    r"[\w.-]*exception[\w.-]*|classpath)\b|[\W\d]+"
)
"""What may stand between two licences in one list."""

SEPARATES = re.compile(
    r"\b(?:except|exception|but|while|whereas|however|and the|portions?|parts?|some|files|docs|documentation)\b"
)
"""Between two licences, it shows that they are for different things."""

SCOPES = re.compile(
    r"\b(?:portions?|parts? of (?:this|the)|some|certain|several|documentation|docs|examples?|samples?|tests?|images?|"
    r"icons?|fonts?|"
    r"director(?:y|ies)|folders?|subdirector\w+|(?:the|these|following|other|two|remaining) files|"
    r"the file (?!_file_|license|copying)|"
    r"modules?|scripts?|however|additionally|in addition|also|except for|exception of|while|whereas|but)\b|_path_"
)
"""The grant is about a part of the package."""

PASSAGES = (
    ("how to apply these terms to your new", r"instead of this license|all there is to it", 3600),
    ("appendix: how to apply the apache license", r"limitations under the license", 1600),
    ("history of the software", r"terms and conditions for accessing", 6000),
    ("this gcc runtime library exception", r"copyleft requirements of the license of gcc", 3600),
    ("llvm exceptions to the apache", r"respect to the combined software", 1400),
    ("addendum: how to use this license for your", r"permit their use in free software", 1600),
    ("you may reverse engineer this software to", r"lesser general public license", 240),
    ("exhibit a", r"for your modifications|notices of copyright ownership", 2400),
)
"""Standard passages that name licences and grant none: how each starts and ends, and its greatest length."""

CONDITIONAL_GRANT = r"\b(?:permission (?:is|to)|hereby grants?)\b.{0,400}?\b(?:provided,? that|subject to|as long as)"
"""Terms of their own, which count even beside a known licence."""

NAMED_LICENCE = (
    r"(?i:licen[cs]ed|released|distributed|governed|available|provided|subject|used|covered)(?: only)? (?:under|by|to) "
    r"(?:the terms of )?(?:the|an?) \[?(?:[A-Z][\w.-]{0,30} ){1,5}Licen[cs]e"
)
CLOSED_LICENCE = r"\b(?:enterprise|commercial|proprietary|business|community|evaluation|user|sdk)(?: \w+)? license"
"""A licence by a name that is not known, and the names that count even beside a known licence."""
