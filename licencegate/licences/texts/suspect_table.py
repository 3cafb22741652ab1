"""Riders in words that no rule foresaw, told by what they are made of: something that limits, and something limited.

Whole licences are full of such sentences, so these count only beside the package's own licence.
"""

from licencegate.licences.texts.rules import wordings

NOT_LATIN = "*"
"""Stands among a sentence's words when it has letters of another script."""

_DEED = (
    r"\b(?:us(?:e|ed|es|age|ing)|licens\w+|permissions?|rights?|grant(?:ed)?|software|code|library|"
    r"program|cop(?:y|ies)|"
    r"(?:re)?sell\w*|sold|(?:re)?distribut\w+|deploy\w*|run(?:ning)?|ship\w*|this|it)\b"
)
_RIGHT = (
    r"\b(?:us(?:e|ed|age|ing)|licens(?:e|ed|ee)|permissions?|rights?|grant(?:ed)?|(?:re)?distribut(?:ion|ing)|hosting|"
    r"modification|copying|deployment|(?:re)?selling|resale|profit|derivative works)\b"
)
_TRADE = (
    r"\b(?:commercial\w*|(?:re)?sell\w*|sold|(?:re)?sales?|revenues?|turnover|income|money|monet\w+|paid|profits?|"
    r"closed(?:[- ]source| products?)|proprietary (?:products?|software|app\w*)|saas|as a service|cloud providers?|"
    r"military|army|weapons?|warfare|kills?|harm|surveillance|spy\w*|police|law enforcement|gambling|porn\w*|nuclear|"
    r"fossil|tobacco|crypto(?:currenc\w+)?|blockchains?|nfts?|ai|llms?|machine learning|neural net\w*|data mining|"
    r"competit\w+|compet(?:e|es|ing)|companies|a (?:company|business)|corporations|corporate|businesses|employees|"
    r"enterprises?|in production|subscription|sanctioned)\b"
)
_FEW = (
    r"(?:personal|private|academi\w+|educat\w+|research\w*|evaluat\w+|internal|hobby\w*|students?|individuals?|"
    r"natural persons|non-?profits?|charit\w+|schools?|universities|study|learning|customers|members|home)"
)
_LEAVE = r"(?:permission|consent|approval|authori[sz]ation|blessing)"


def _both(limit: str, limited: str) -> str:
    return rf"^(?=.*?\b(?:{limit})\b).*?{limited}"


SUSPECTS = wordings(
    (
        "not no never cannot t only except unless must excluded excludes nobody out off but",
        r"^(?=.*?(?:\b(?:not|no|never|cannot|only|except|unless|must|exclude[sd]|nobody|keep \w+ out|hands off|"
        rf"anything [\w ]{{0,20}}but)\b|n't\b))(?=.*?(?:{_DEED}|\b(?:free|hands)\b)).*?{_TRADE}",
    ),
    (
        "requires require required has have need needs should restricted illegal violation violates",
        r"^(?=.*?\b(?:require[sd]?|ha(?:ve|s) to|needs? to|should (?:buy|pay|get|contact)|restricted|illegal|"
        r"violat\w+)"
        rf"\b)(?=.*?{_DEED}).*?{_TRADE}",
    ),
    (
        "ineligible refrain refrains refraining abstain withheld withdrawn barred precluded limits void voids forfeit "
        "forfeits forfeited lapse lapses breach confined covenants transferable nontransferable denied unwelcome",
        _both(
            r"ineligible|refrain\w*|abstain|with(?:held|drawn)|barred|precluded|off[- ]limits|(?:is|are|becomes?|"
            r"be|null and) void|voids|forfeit\w*|"
            r"lapses?|an? (?:\w+ )?breach|confined to|covenants not|non-?transferable|denied|unwelcome",
            _DEED,
        ),
    ),
    (
        "terminates terminate ends end ceases cease valid",
        _both(r"(?:terminates?|ends?|ceases?) (?:\w+ly )?(?:if|when|once|after)|valid (?:for \d+|until)", _DEED),
    ),
    (
        "reserved reserves reserve retains retain retained",
        _both(r"reserve[sd]?|retain(?:s|ed)?", rf"(?:{_TRADE}(?: \w+)? (?:rights?|use)|rights? to (?:\w+ )?{_TRADE})"),
    ),
    (
        "owe owes payable due applies charged costs",
        r"\byou owe\b|\b(?:royalt\w+|fees?|payments?)\b[^;]{0,60}\b(?:payable|due|applies|charged)\b|"
        r"\b(?:license|use|seat)\b[^;]{0,30}\bcosts\b",
    ),
    (
        "permission consent approval authorization authorisation blessing ask contact",
        rf"\b(?:subject to|conditional on|needs?|get|obtain) (?:[\w']+ ){{0,4}}{_LEAVE}(?! notice)|"
        rf"(?:\bnot|n't) (?:give )?{_LEAVE} (?:to|for)\b|\b(?:ask|contact) (?:me|us|the authors?) (?:first|before)\b",
    ),
    (
        "only solely strictly exclusively purely",
        rf"\b{_FEW}(?: \w+)? only\b|\b(?:only|solely|strictly|exclusively|purely) (?:(?:for|to|by|in) )?{_FEW}\b",
    ),
    (
        "nobody no not",
        r"\b(?:nobody|no one)\b[^;]{0,60}\b(?:gets?|allowed|entitled) to\b|\bha(?:ve|s) no (?:license|right|"
        r"permission)s? (?:to|under)|"
        r"\bnot licensed (?:for|to)\b|\b(?:under|in|on) no (?:condition|account|circumstances?) (?:is|are|may|can)\b"
        r"(?![^;]*\b(?:liable|responsible))",
    ),
    (
        "agree agrees obliged obligated undertake undertakes has have must",
        r"\b(?:agrees?|obliged|obligated|undertakes?|ha(?:s|ve)) to (?:send|publish|disclose|share|report|pay|"
        r"submit)\b|"
        r"\b(?:ha(?:s|ve) to|must) (?:be|remain|stay) (?:free|open|public|gratis)\b",
    ),
    (
        "policy terms eula",
        _both(
            r"subject to|governed by|bound by|comply with|abide by|accept|agree to",
            r"\b(?:(?:acceptable )?use policy|usage policy|terms of service|eula)\b",
        ),
    ),
    (
        "suspended enjoined withholds withhold excludes exclude chargeable question unacceptable objects "
        "object nothing "
        "no welcome reserved pricing forbids",
        _both(
            r"suspended|enjoined|withholds?|excludes? (?:any |all )?(?:use|\w+ing)|chargeable|out of the question|"
            r"unacceptable|objects? to|gets? nothing|no-no|not welcome|reserved (?:to|for)|for pricing",
            _RIGHT,
        ),
    ),
    (
        "must shall may cannot t",
        r"\b(?:you|users?|licensees?|(?:this|the) (?:software|work|code|library|program)) "
        r"(?:(?:must|shall|may) (?:not|never)|cannot|can't|mustn't) (?!be (?:held|liable|guarant|sure)|hold|claim|sue|"
        r"pretend|blame|find|expect|work|accept|agree|have|receive|remove (?:this|the above)|misrep)\w+|"
        r"\b(?:must|shall) (?:comply with|abide by|adhere to|follow) (?:the|our) (?:\w+ ){0,3}"
        r"(?:code of|policy|principles|guidelines|charter|manifesto)",
    ),
    (
        "only within up",
        r"^\W*use (?:it|this)\b[^;]{0,40}\bonly\b|\b(?:provided|licensed|granted) for use (?:only )?within\b|"
        r"\bus(?:e|ed)\b[^;]{0,40}\b(?:for|on|by) up to \w+ (?:days|months|users|seats|devices|servers|machines)",
    ),
    (
        "needs requires talk contact",
        r"\b(?:use|modification|(?:re)?distribution|resale|hosting)\b[^;]{0,60}\b(?:needs|requires) "
        r"(?:the (?:author|owner)'s|my|our)\b|\b(?:talk to|check with) (?:me|us|the authors?) (?:first|before)",
    ),
    (
        "not loses lose stops ruled",
        r"\b(?:permission|license|rights?) (?:is|are) not (?:given|extended|offered)\b|\bruled out\b|"
        r"\b(?:rights?|grant|permissions?) (?:does|do) not (?:cover|include|extend to) \w+ing\b|"
        r"\bloses? (?:these|those|all|the|their|your) (?:rights?|license)|\blicense stops\b",
    ),
    (
        "visible displayed shown",
        r"\b(?:must|shall|has to) be (?:\w+ly )?(?:visible|displayed|shown) (?:in|on) [^;]{0,30}"
        r"\b(?:interface|screens?|pages?|website)\b",
    ),
    ("ausgeschlossen", r"\b(?:nutzung|verwendung|verkauf|weitergabe) (?:ist|sind|wird) ausgeschlossen"),
    # German, French, Spanish, Portuguese, Italian, Dutch, Polish and the Scandinavian languages, without accents.
    (
        "untersagt verboten interdit interdite interdits interdites prohibido prohibida prohibe proibido proibida "
        "vedado vedada vietato vietata verboden zabronione zabrania forbjuden forbjudet forbudt bedarf",
        r"\b(?:untersagt|verboten|interdite?s?|proh?ibid[oa]|se prohibe|vedad[oa]|vietat[oa]|verboden|zabr[oa]ni\w+|"
        r"forbjude[nt]|forbudt|bedarf der)\b",
    ),
    (
        "nicht keine pas non no nao niet nie",
        r"\bnicht (?:gestattet|erlaubt|zulassig|kommerziell|fur (?:den )?(?:kommerz|gewerb))|"
        r"\bkeine (?:kommerz|gewerb)|"
        r"\b(?:darf|durfen)\b[^;]{0,60}\bnicht\b[^;]{0,60}\b(?:verkauf|genutzt|verwendet|weiterge)|"
        r"\bne (?:peut|pouvez|doit) pas (?:etre )?(?:vend|revend|utilis|redistrib)|\bpas (?:autorise|d'us|d'utilis)|"
        r"\b(?:no|nao|non) (?:se |esta |e )?(?:permit[ei][^t ]*\b(?<!permited)|consentit|comm?ercial[ei]s?\b|"
        r"comercial)|"
        r"\b(?:no puede|nao pode|non puo) (?:ser |essere )?(?:vend|us|utiliz)|\bniet (?:toegestaan|commerc)|"
        r"\bnie wolno",
    ),
    (
        "nur ausschliesslich uniquement seulement reserve solo solamente unicamente apenas somente alleen uitsluitend",
        _both(
            r"nur|ausschliesslich|uniquement|seulement|reserve a|solo|solamente|unicamente|apenas|somente|alleen|"
            r"uitsluitend",
            r"\b(?:privat|prive|personn?[ae]l|personlich|persoonlijk|pessoal|educa|academ|didatt|forschung|recherche)",
        ),
    ),
    (
        NOT_LATIN,
        r"запрещ|заборон|нельзя|не допускается|не разреш|некоммерческ|только для|"
        r"禁止|严禁|嚴禁|不得(?!不)|不可用[于於]|不可商用|不允[许許]|[请請]勿用|[仅僅][供限]|非商[业業用]|商[业業用].{0,8}需.{0,6}授[权權]|"
        r"禁じ|利用不可|使用不可|非営利|"
        r"금지|비상업|비영리",
    ),
)
