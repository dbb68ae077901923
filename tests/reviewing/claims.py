"""What the manual claims of a review. Each prints its figures, and says whether it holds."""

from statistics import correlation, fmean, linear_regression, quantiles, stdev

from expacity_cli.selfplay.estimates import as_percent, as_points, average, rate

WORST = 6


def loss_ranks_the_levels(games):
    losses = {
        level: average([it.loss for game in games for it in game if it.level == level])
        for level in ("hard", "normal", "easy")
    }
    figures = ", ".join(f"{level} {as_points(loss)}" for level, loss in losses.items())
    hard, normal, easy = losses.values()
    holds = hard["high"] < normal["low"] and normal["high"] < easy["low"]
    return _told(f"Loss a game, in {len(games)} games: {figures}", holds)


def thrown_turns_stand_out(games):
    cases = [case for game in games for case in game]
    for way in sorted({way for way, _ in cases}):
        found = [rank <= WORST for each, rank in cases if each == way]
        print(f"  thrown {way}: {sum(found)} of {len(found)}")
    share = rate([rank <= WORST for _, rank in cases])
    figures = f"Of {len(cases)} thrown turns, among the {WORST} worst: {as_percent(share)}"
    return _told(figures, share["value"] >= 0.8)


def luck_averages_zero(games):
    totals = [luck for game in games for luck in game]
    mean = average(totals)
    figures = f"Luck a game, of {len(totals)} players: {as_points(mean)}, sd {stdev(totals):.1f}"
    return _told(figures, mean["low"] <= 0 <= mean["high"])


def both_explain_more(who, games):
    """Together is their plain difference: no weight is fitted, which would win by itself."""
    margins = [first.score - second.score for first, second in games]
    skill = [second.loss - first.loss for first, second in games]
    luck = [first.luck - second.luck for first, second in games]
    both = [*map(sum, zip(skill, luck, strict=True))]
    of_loss, of_luck, of_both = (correlation(it, margins) ** 2 for it in (skill, luck, both))
    figures = (
        f"Share of the margin's variance, {len(games)} games of {who}: loss {of_loss:.0%},"
        f" luck {of_luck:.0%}, both {of_both:.0%};"
        f" margin for each point of both {linear_regression(both, margins).slope:.2f}"
    )
    return _told(figures, of_both > max(of_loss, of_luck))


def roughness(games):
    gaps = [abs(once - again) for game in games for once, again in game]
    print(
        f"Two weighings of {len(gaps)} turns differ by {fmean(gaps):.1f} on average,"
        f" and by less than {quantiles(gaps, n=20)[-1]:.1f} in 19 of 20"
    )


def _told(figures, holds):
    print(f"{'holds' if holds else 'FAILS'}  {figures}", flush=True)
    return holds
