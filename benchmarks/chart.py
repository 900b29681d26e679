"""The bar chart of tagging speed."""

OURS, PEER, INK, FAINT = "#2563eb", "#b4bcc8", "#1f2937", "#6b7280"


def draw(rows, path):
    """Bars of speed, fastest first, with accuracy in a column beside them."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    rows = sorted(rows, key=lambda row: row.speed)
    fastest, best = rows[-1].speed, max(row.accuracy for row in rows)
    style = {"font.size": 9, "text.color": INK, "svg.hashsalt": "chart"}
    with rc_context(style):
        figure = Figure(figsize=(7, 0.5 + 0.25 * len(rows)), layout="constrained")
        axes = figure.subplots()
        bars = axes.barh(
            [row.name.replace("`", "") for row in rows],
            [row.speed for row in rows],
            height=0.65,
            color=[OURS if row.name.startswith("tagsmith") else PEER for row in rows],
        )
        axes.bar_label(bars, [_short(row.speed) for row in rows], padding=4)
        edge = 1.3 * fastest
        for at, row in enumerate(rows):
            weight = "bold" if row.accuracy == best else "normal"
            axes.text(edge, at, f"{row.accuracy:.1%}", ha="right", va="center", weight=weight)
        axes.set_title("Tokens a second on Brown, one core", loc="left", size=9, color=FAINT)
        axes.set_title("EWT accuracy", loc="right", size=9, color=FAINT)
        axes.set(xlim=(0, edge), ylim=(-0.5, len(rows) - 0.5), xticks=[])
        axes.tick_params(length=0, labelcolor=INK, pad=6)
        axes.spines[:].set_visible(False)
        figure.savefig(path, metadata={"Date": None}, dpi=150)


def _short(speed):
    return f"{speed / 1e6:.1f}M" if speed >= 999_500 else f"{speed / 1e3:.0f}k"
