"""The calibration plot, as text and as SVG: how often accepted facts are right, by their confidence."""

from collections.abc import Sequence

from rdfkbc.evaluation.scores import BINS, Bin

_WIDTH = 40
_MARGIN, _SIDE = 60, 300


def text_plot(bins: Sequence[Bin]) -> list[str]:
    """A bar as long as each bin's precision, with a mark where its mean confidence says that it should end."""
    lines = [f"confidence  {'facts':>7}  right  0{'1':>{_WIDTH}}"]
    for each in bins:
        bar = ("#" * round(each.precision * _WIDTH)).ljust(_WIDTH + 1, ".")
        mark = round(each.confidence * _WIDTH)
        scale = f"{each.low:.1f} to {each.low + 1 / BINS:.1f}"
        lines.append(f"{scale}  {each.count:>7,}  {each.precision:>5.2f}  {bar[:mark]}|{bar[mark + 1 :]}")
    return lines


def svg_plot(bins: Sequence[Bin]) -> str:
    """A reliability diagram. Each dot's area shows how many facts its bin holds."""

    def x(share: float) -> float:
        return round(_MARGIN + share * _SIDE, 1)

    def y(share: float) -> float:
        return round(_MARGIN + (1 - share) * _SIDE, 1)

    size, largest = 2 * _MARGIN + _SIDE, max((each.count for each in bins), default=1)
    points = " ".join(f"{x(each.confidence)},{y(each.precision)}" for each in bins)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size} {size}" width="{size}" height="{size}"'
        ' font-family="sans-serif" font-size="12" text-anchor="middle">',
        "<title>Calibration of the accepted facts</title>",
        f'<rect width="{size}" height="{size}" fill="white"/>',
        f'<rect x="{x(0)}" y="{y(1)}" width="{_SIDE}" height="{_SIDE}" fill="none" stroke="#444"/>',
        f'<path d="M{x(0)} {y(0)}L{x(1)} {y(1)}" stroke="#999" stroke-dasharray="4"/>',
        f'<text x="{x(0.5)}" y="{y(0) + 40}">confidence</text>',
        f'<text transform="translate({x(0) - 40} {y(0.5)}) rotate(-90)">share that is right</text>',
        f'<polyline points="{points}" fill="none" stroke="#1f5fa8"/>',
    ]
    for tick in (0, 0.2, 0.4, 0.6, 0.8, 1):
        parts.append(f'<text x="{x(tick)}" y="{y(0) + 18}">{tick}</text>')
        parts.append(f'<text x="{x(0) - 18}" y="{y(tick) + 4}">{tick}</text>')
    for each in bins:
        radius = max(2, round(10 * (each.count / largest) ** 0.5, 1))
        parts.append(
            f'<circle cx="{x(each.confidence)}" cy="{y(each.precision)}" r="{radius}" fill="#1f5fa8">'
            f"<title>{each.count:,} facts, {each.precision:.0%} right</title></circle>"
        )
    return "\n".join([*parts, "</svg>\n"])
