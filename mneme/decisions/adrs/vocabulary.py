"""The words that ADRs use for their parts and statuses, as patterns. English is first, then other languages."""

# ruff: noqa: RUF001

from mneme.model import Status


def _any_of(*lines: str) -> str:
    return "(?:" + "|".join(lines) + ")"


# These can only be a record's status. The English "state" may well be about something else.
STATUS_LABEL = _any_of(
    "status|estado|estatus|situa[çc][ãa]o|statut|[ée]tat|stato|zustand|stan|stav|durum|tila|estat|stare|állapot",
    "статус|состояние|стан|状态|狀態|状態|状況|ステータス|상태|trạng thái|κατάσταση|الحالة|स्थिति",
)
# What may stand before such a label or after it, as in "Current status" and "Estado de la decisión".
BEFORE_STATUS_LABEL = _any_of(
    "(?:adr|decision|current|page|aktueller|текущий)[ _]", "entscheidungs|决策|決策|当前|目前"
)
AFTER_STATUS_LABEL = _any_of(
    " (?:de la|da|della|del|do|de l'|der) ?(?:d[ée]cis\\w+|adr|entscheidung)",
    " (?:actual|atual|actuel|attuale|решения)",
)
# The other columns of a table that describes one record.
RECORD_COLUMN = _any_of(
    "date|authors?|deciders?|id|adr",
    "fecha|datum|data|aut(?:or(?:e[ns]?)?|eurs?)|дата|автор|日期|日付|作者|날짜",
)
TITLE_LABEL = _any_of("title|t[íi]tulo|titre|titel|titolo|tytuł|название|заголовок|标题|標題|タイトル|제목")
DECISION_HEADING = _any_of(
    "(?:the )?decisions?(?: outcome| made)?|outcome|proposal|solution",
    "decisi[óo]n|decis[ãa]o|décision|entscheidung|decisione|besluit|beslissing|decyzja|beslut",
    "решение|рішення|决策|決策|决定|決定|결정",
)
REASON_HEADING = _any_of(
    "why|rationale|reason(?:s|ing)?|justification|decision rationale",
    "justificaci[óo]n|justificativa|begründung|motivazione|uzasadnienie|обоснование|理由|근거",
)
CONTEXT_HEADING = _any_of(
    "context.*|problem.*|background|motivation",
    "kontext.*|contesto|kontekst|контекст|背景|上下文|コンテキスト|배경|맥락",
)

PARTLY = _any_of(
    "part(?:ly|ial(?:ly)?)|in part", "parcialmente|partiellement|teilweise|parzialmente|gedeeltelijk|частично"
)
SUPERSEDES = _any_of(
    "super[sc]ed(?:es|ing)|replaces",
    "(?:reemplaza|sustituye)(?: al?)?|substitui|remplace|ersetzt(?! durch)|sostituisce|vervangt|zastępuje|заменяет",
)
SUPERSEDED_BY = _any_of(
    "(?:super[sc]eded|replaced)[-_ *]+by",
    "(?:reemplazad|sustituid|substitu[íi]d|superad)[oa] p(?:or|el[oa])|remplacée? par|(?:ersetzt|abgelöst) durch",
    "(?:sostituit|superat)[oa] da|vervangen door|zastąpion[yae] przez|ersatt av",
)

STATUS_WORDS = {
    Status.ACCEPTED: _any_of(
        rf"{PARTLY} \w+|accepted|approved|adopted|active|agreed|ratified|decided|implemented|done|final|live",
        "completed?|current|published|committed|in (?:use|force|effect|production)",
        "amended|amends|super[sc]edes|updated|extended",
        "(?:aceptad|aprobad|adoptad|aprovad|adotad|implementad|decidid|activ|ativ)[oa]|aceit[oae]|vigente|en vigor",
        "(?:accept|approuv|adopt|valid|décid)(?:ée?|e)|en vigueur",
        "akzeptiert|angenommen|genehmigt|beschlossen|entschieden|umgesetzt|aktiv|gültig|freigegeben",
        "(?:accettat|approvat|adottat)[oa]|geaccepteerd|aanvaard|goedgekeurd|aangenomen",
        "accepterad|godkänd|akseptert|godkjent|godkendt|vedtatt|hyväksytty|kabul edildi|onayland[ıi]",
        "acceptat|acceptada|elfogadva|diterima|disetujui|(?:đã )?chấp nhận|αποδεκτ[ήό]|مقبول|स्वीकृत",
        "(?:zaakceptowan|zatwierdzon|przyjęt)[yae]|přijato",
        "принят[оа]?|утвержд[её]н[оа]?|одобрен[оа]?|действует|прийнят[ои]й?",
        "已?(?:接受|采纳|採納|採用|采用|批准|通过|通過|实施|生效)|部分",
        "承認(?![待前中さ])|承認され(?:た|ました)|採択|受理|決定(?![待前中さ])",
        "승인(?! ?대기)|채택|수락|확정",
    ),
    Status.PROPOSED: _any_of(
        r"proposed|proposal|pending|draft|on[- ]hold|open|wip|(?:work )?in[- ]progress|under \w+|reviewing",
        r"(?:in )?(?:review|(?:pre)?discussion)|ideation|deferred|postponed|rfc|tbd|inactive|not yet \w+",
        "propuest[oa]|propost[oa]|borrador|rascunho|pendiente|pendente|e[nm] (?:revis|discus)\\w+",
        "proposée?|brouillon|en (?:attente|cours)|vorgeschlagen|vorschlag|entwurf|offen|bozza|voorgesteld|concept",
        "föreslagen|foreslått|utkast|ehdotettu|önerildi|taslak|(?:za)?proponowan[yae]|navrženo",
        "предложен[оа]?|черновик|на рассмотрении|запропоновано",
        "已?(?:提议|提議|提案|提出)|草案|草稿|待定|审核中|讨论中|検討中|下書き|保留|承認[待前中]|제안|초안|승인 ?대기",
    ),
    Status.SUPERSEDED: _any_of(
        "super[sc]eded|replaced|obsoleted by",
        "(?:reemplazad|sustituid|substitu[íi]d|superad|sostituit|superat)[oa]|remplacée?|ersetzt|abgelöst|vervangen",
        "ersatt|erstattet|zastąpion[yae]|замен[её]н[оа]?|замінено",
        "已?被?(?:取代|替代|替换)|已?被.{1,40}(?:取代|替代)|置き?換|대체",
    ),
    Status.DEPRECATED: _any_of(
        r"deprecated|reverted|obsolete|retired|archived|outdated|revoked|no longer \w+",
        "(?:obsolet|deprecad|depreciad|descontinuad|deprecat)[oa]|en desuso|obsolète|dépréciée?|caduque",
        "veraltet|überholt|verouderd|föråldrad|utdatert|przestarzał[yae]|устарел[оа]?|застаріло",
        "已?(?:弃用|棄用|废弃|廢棄|过时)|廃止|非推奨|폐기",
    ),
    Status.REJECTED: _any_of(
        "rejected|declined|withdrawn|abandoned|cancell?ed|not (?:accepted|approved|adopted)",
        "(?:rechazad|descartad|rejeitad|recusad|rifiutat|respint)[oa]|(?:rejet|refus|abandonn)(?:ée?|e)",
        "respins|rebutjada|elutasítva|ditolak|(?:bị )?từ chối|απορρίφθηκε|مرفوض|अस्वीकृत",
        "abgelehnt|verworfen|zurückgezogen|afgewezen|verworpen|avvisad|avvist|afvist|hylätty|reddedildi",
        "odrzucon[yae]|zamítnuto|отклон[её]н[оа]?|отменено|відхилено",
        "已?(?:拒绝|拒絕|否决|否決|驳回)|却下|不採用|棄却|거부|거절|기각|반려",
    ),
}
