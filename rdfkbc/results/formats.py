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


class QueueOrder(StrEnum):
    USEFUL = "useful"
    CONFIDENCE = "confidence"
