"""The choices that users have about the results that leave."""

from enum import StrEnum


class ExportFormat(StrEnum):
    TRIG = "trig"
    NQ = "nq"
    TTL = "ttl"
    NT = "nt"
    JSONLD = "jsonld"
    JSONL = "jsonl"
    CSV = "csv"


class ChangeFormat(StrEnum):
    CSV = "csv"
    JSONL = "jsonl"
    RU = "ru"


class AnswerFormat(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    TSV = "tsv"


class FactStatus(StrEnum):
    ACCEPTED = "accepted"
    KNOWN = "known"
    ENTAILED = "entailed"
    REJECTED = "rejected"


class Listed(StrEnum):
    """What `--status` takes: a status, or one of two kinds of rejected facts."""

    ACCEPTED = "accepted"
    KNOWN = "known"
    ENTAILED = "entailed"
    REJECTED = "rejected"
    UNASSERTED = "unasserted"
    CONTRADICTING = "contradicting"


class QueueOrder(StrEnum):
    USEFUL = "useful"
    CONFIDENCE = "confidence"
