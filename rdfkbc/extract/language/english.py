"""The English words that extraction relies on. In another language they match nothing, and their rules lie idle."""

from rdfkbc.evidence.reading import Modality
from rdfkbc.link.names import HONORIFICS


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Names

ARTICLES = _words("the a an")
DEFINITE = _words("the this its his her their")
FUNCTION_WORDS = ARTICLES | _words(
    "of in on at for to by with from and or but as is was are be it its he she his her they their we i you this that "
    "these those there not no all after before when while if during however although since many some most"
)
DASHES = _words("- -- \N{EN DASH} \N{EM DASH}")
NAME_PARTICLES = _words("de da di del della der den van von la le du des dos al el bin ibn y &")
NAME_LINKS = NAME_PARTICLES | _words("of the for and in on at to a an from with upon")
MASCULINE_TITLES = _words("mr sir lord king prince father son brother husband uncle grandfather nephew")
FEMININE_TITLES = _words("mrs ms miss lady dame queen princess mother daughter sister wife aunt actress")
TITLES = HONORIFICS | _words("rep sen gov lt col gen sgt capt maj cpl supt det insp cllr pres atty")
"""These stand before a person's name and nowhere else."""
ROLES = TITLES | _words(
    "president chairman chairwoman chair ceo cfo cto coo officer director founder manager minister secretary senator "
    "vp svp evp cio cmo "
    "governor mayor professor general captain colonel lieutenant judge justice coach editor ambassador chancellor "
    "representative congressman executive chief vice senior deputy assistant associate managing prime member partner "
    "head fellow engineer consultant admiral sergeant commander marshal bishop commissioner "
    "spokesman spokeswoman spokesperson sheriff detective inspector constable councillor councilman councilwoman "
    "congresswoman attorney superintendent premier speaker treasurer leader"
)
CLAUSE_OPENERS = _words(
    "if when while unless although though because since whether after before as once had that "
    "perhaps maybe neither allegedly reportedly supposedly did does has"
)
VAGUE_MODIFIERS = _words(
    "other same such many several few more most less own new former certain various similar different significant "
    "only last next early late good best great major professional current first interim acting retired"
)
WORK_NOUNS = _words(
    "film movie novel novella book story song single album play opera poem series game painting essay comic "
    "documentary anthology collection memoir musical composition episode cartoon"
)
CALENDAR = _words(
    "january february march april may june july august september october november december "
    "monday tuesday wednesday thursday friday saturday sunday"
)

ORGANISATION_KINDS = _words("university college school party band team club")
"""None of these is called "the company", nor is a company called by them."""

# Pronouns

MASCULINE = _words("he him his himself")
FEMININE = _words("she her hers herself")
MASCULINE_NAMES = _words(
    "john james robert michael william david richard joseph thomas charles christopher daniel matthew anthony mark "
    "donald steven stephen paul andrew joshua kenneth kevin brian george edward ronald timothy jason jeffrey jacob "
    "gary nicholas eric jonathan larry scott benjamin samuel frank gregory raymond alexander patrick jack dennis "
    "henry adam peter walter harold carl karl arthur albert harry bob bill tom jim joe mike dave ben tim fred "
    "frederick philip martin simon hugh louis victor oscar leo felix hans otto pierre jacques juan carlos jose luis "
    "antonio giovanni marco ivan vladimir mohammed muhammad ahmed omar ali"
)
FEMININE_NAMES = _words(
    "mary patricia jennifer linda elizabeth barbara susan jessica sarah sara karen nancy lisa betty margaret sandra "
    "emily donna michelle dorothy carol amanda melissa deborah stephanie rebecca laura sharon cynthia kathleen amy "
    "angela helen anna ann anne brenda pamela nicole emma katherine catherine christine rachel janet maria marie "
    "ruth julie julia olivia victoria joan jane judith alice grace rose ada clara diana eva eve sophie sophia "
    "charlotte caroline louise eleanor isabel isabella lucy martha edith florence agnes irene nina vera olga elena "
    "fatima ingrid hannah kate claire"
)
GIVEN_NAMES = MASCULINE_NAMES | FEMININE_NAMES
NEUTER = _words("it its")
RELATIVE_PRONOUNS = _words("who whom whose which that where")

# Modality

COPULAS = _words("be become remain")
NEGATIONS = _words("not n't never no neither nor nobody none nothing nowhere")
FOREIGN_NEGATIONS = _words("nicht nie niemals kein keine pas jamais nunca jamás non não niet nooit")
NOT_NEGATED_BEFORE = _words("only just merely simply least longer -")
"""What is "no longer" so once was, and "non-executive" denies nothing."""

EXCLUSIONS = _words("except instead rather unlike")
CONDITIONS = _words("if unless provided providing assuming suppose supposing")
HINDSIGHT = _words("later eventually subsequently soon go")
"""With these, "would" tells what did happen."""

FALSE = _words("false fake forged fabricated bogus falsified debunked discredited erroneous")
AUXILIARIES = {
    **dict.fromkeys(_words("may might could should must ought would 'd can"), Modality.POSSIBLE),
    **dict.fromkeys(_words("will shall 'll wo"), Modality.PLANNED),
}
MODIFIERS = {
    **dict.fromkeys(_words("falsely wrongly mistakenly erroneously incorrectly almost nearly"), Modality.NEGATED),
    **dict.fromkeys(_words("failed unsuccessful unsuccessfully abortive aborted") | FALSE, Modality.NEGATED),
    **dict.fromkeys(_words("perhaps maybe possibly probably potentially presumably likely"), Modality.POSSIBLE),
    **dict.fromkeys(_words("possible potential probable hypothetical unlikely"), Modality.POSSIBLE),
    **dict.fromkeys(_words("planned proposed prospective intended expected pending"), Modality.PLANNED),
    **dict.fromkeys(_words("allegedly reportedly supposedly purportedly reputedly apparently"), Modality.ALLEGED),
    **dict.fromkeys(_words("alleged supposed purported rumored rumoured suspected reputed"), Modality.ALLEGED),
}
"""Adverbs and adjectives, as they are spelled."""

GOVERNORS = {
    **dict.fromkeys(
        _words(
            "deny denial refuse refusal fail failure decline reject refute dispute disprove dismiss false untrue "
            "wrong myth hoax lie unable pretend forget neglect avoid prevent bar ban forbid block cancel abandon "
            "impossible"
        ),
        Modality.NEGATED,
    ),
    **dict.fromkeys(
        _words(
            "possible possibility likely unlikely probable doubt doubtful unclear uncertain unknown seem appear "
            "imagine dream speculate speculation hypothesize hypothesise hypothesis assume guess fear chance"
        ),
        Modality.POSSIBLE,
    ),
    **dict.fromkeys(
        _words(
            "plan intend intention want wish hope aim expect propose proposal agree agreement promise pledge vow "
            "offer bid try attempt seek prepare schedule set slate poise due about threaten contemplate "
            "urge ask invite recommend talk negotiate negotiation discuss apply predict ready willing eager "
            "interested need deal engage"
        ),
        Modality.PLANNED,
    ),
    **dict.fromkeys(
        _words(
            "allege allegation claim accuse accusation rumor rumour suspect suspicion believe belief think suppose "
            "purport repute insist contend"
        ),
        Modality.ALLEGED,
    ),
    **dict.fromkeys(_words("wonder question"), Modality.QUESTIONED),
}
"""Lemmas that do not vouch for the clause they govern: "plans to buy", "denied that", "the rumour that"."""

REPORTING = _words("say report state write tell claim allege assert suggest believe think announce add")
DENYING = _words("deny dispute refute disprove debunk retract")
REJECTING = _words("reject dismiss contest withdraw")
"""These deny a claim, but also turn down an offer, so "rejected it" tells nothing."""
CLAIMS = _words("claim report story rumor rumour allegation assertion statement account suggestion accusation")
ACCUSING = _words("accuse charge indict allege allegedly suspect suspicion sue arrest convict blame")
UNTRUTHS = _words(
    "false untrue incorrect inaccurate baseless unfounded myth hoax lie fabrication misconception nonsense"
)
TRUTHS = _words("true correct accurate case")

FACTIVES = _words("know realize realise regret notice remember mention reveal disclose")
"""These vouch for their clause even when they are negated."""

CAUSING = _words("cause induce lead result produce trigger provoke treat prevent")
HEARSAY = _words("say report")
"""These vouch for a clause with "that", but not in "is said to"."""

EVENT_ENDINGS = ("tion", "sion", "ment", "merger", "takeover", "purchase", "marriage", "sale", "move")

# Periods and speakers

FORMERLY = _words("formerly previously once")
STARTING = _words("become join rejoin return appoint elect hire marry buy acquire")
ENDING = _words("leave quit resign retire divorce")
"""The date of such a verb is that on which its relation starts, or ends."""

SPEAKING = _words("accuse admit argue confirm contend explain insist note reveal suspect testify warn")
"""Beside those that report or deny, the verbs whose subject is a speaker."""
