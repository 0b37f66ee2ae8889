"""Correct an engine's speeds so that they meet measurements. Each function returns only the inputs that it sets.

`prior` holds the sizes of the model that was measured and the speeds expected of it. `peak` is the machine's rated
bandwidth, or 0 where the machine is unknown: the prior then has no slope that is worth keeping.
"""

from turntax.core.fields import FIELDS, GB
from turntax.core.model.fit import depths, fit_line, gigabytes_read, gives_slope
from turntax.core.model.token import FLAT, TokenCost

TYPE_CHECKING = False
if TYPE_CHECKING:
    from turntax.core.model.fit import Line, Points

LEAST_FLAT = 0.02  # of a token's time; a cache that leaves the weights less than this is not the model's
MOST_OVERHEAD = 0.5  # of the flat time, on an unknown machine
LEVEL = 1.05  # times that do not rise, and lie within this factor, show a cache that costs nothing
TELLING_DEPTH = 4096  # tokens; a slope from shallower points is worse than an estimated one


def mean_point(points: "Points") -> tuple[float, float]:
    """The mean context and the mean seconds."""
    return sum([point[0] for point in points]) / len(points), sum([point[1] for point in points]) / len(points)


def tells_slope(points: "Points", peak: float) -> bool:
    """Whether these points give a better slope than the prior has."""
    return gives_slope(points) and (not peak or depths(points)[-1] >= TELLING_DEPTH)


def with_flat_time(prior: dict[str, float], seconds: float, peak: float) -> dict[str, float]:
    """The overhead and the weights' bandwidths that take this long together. Overhead is kept apart from bytes."""
    token = TokenCost(prior)
    if not peak:
        overhead = min(prior.get("overhead", 0), seconds * MOST_OVERHEAD)
        return {"overhead": overhead, "B": prior["W"] / (seconds - overhead)}
    overhead, weights, offload = [token.flat[term] for term in FLAT]
    # No card reads faster than its peak, so beyond that it is the other terms that were less than expected.
    on_card = max(weights * seconds / token.flat_seconds, weights * prior["B"] / peak)
    on_card = min(on_card, seconds * (1 - LEAST_FLAT) if offload else seconds)
    others = (seconds - on_card) / (overhead + offload) if overhead + offload else 0.0
    speeds = {"overhead": overhead * others, "B": prior["B"] * weights / on_card if weights else prior["B"]}
    return dict(speeds, Bh=prior["Bh"] / others) if offload else speeds


def decode_at(prior: dict[str, float], context: float, seconds: float, peak: float) -> dict[str, float]:
    """The speeds at which a token takes this long at one context."""
    token = TokenCost(prior)
    flat = seconds - token.cache_seconds(context)
    if peak and flat > seconds * LEAST_FLAT:
        return dict(with_flat_time(prior, flat, peak), Bk=prior.get("Bk", prior["B"]))
    if peak:
        slower = seconds / token.token_seconds(context)
        speeds = {key: prior[key] / slower for key in prior if key in ("B", "Bk", "Bh")}
        return dict(speeds, overhead=token.flat["overhead"] * slower)
    overhead = min(prior.get("overhead", 0), seconds * MOST_OVERHEAD)
    bandwidth = gigabytes_read(context, prior) / (seconds - overhead)
    return {"overhead": overhead, "B": bandwidth, "Bk": bandwidth}


def decode_on(prior: dict[str, float], line: "Line", peak: float) -> dict[str, float] | None:
    """The speeds at which a token's time is a rising line; None where the model's k and F cannot give that line."""
    if not prior["k"]:
        return None
    cache = prior["k"] / GB / line.slope
    flat = line.intercept - prior.get("F", 0) / cache
    return dict(with_flat_time(prior, flat, peak), Bk=cache) if flat > line.intercept * LEAST_FLAT else None


def decode_speeds(prior: dict[str, float], points: "Points", peak: float) -> dict[str, float]:
    """The speeds that decode points give, with `depth` where they give the slope too; none where they fit no engine."""
    if tells_slope(points, peak):
        line = fit_line(points)
        times = [seconds for _, seconds in points]
        if line.intercept <= 0 or (line.slope <= 0 and max(times) > min(times) * LEVEL):
            return {}
        level = dict(with_flat_time(prior, mean_point(points)[1], peak), Bk=FIELDS["Bk"].high)
        speeds = decode_on(prior, line, peak) if line.slope > 0 else level
        if speeds:
            return dict(speeds, depth=depths(points)[-1])
    context, seconds = mean_point(points)
    return decode_at(prior, context, seconds, peak)


def prefill_at(prior: dict[str, float], context: float, seconds: float, peak: float) -> dict[str, float]:
    """P and Pc such that a prompt token takes this long at one position."""
    if "Pc" not in prior:
        return {"P": 1 / seconds}
    slope = 1 / (prior["P"] * prior["Pc"]) if peak else 0.0
    flat = seconds - slope * context
    if slope and flat > seconds * LEAST_FLAT:
        return {"P": 1 / flat, "Pc": flat / slope}
    return {"P": (1 + context / prior["Pc"]) / seconds, "Pc": prior["Pc"]}


def prefill_speeds(prior: dict[str, float], prompts: "Points", peak: float) -> dict[str, float]:
    """P and Pc, such that a prompt token at position C takes (1 + C/Pc)/P."""
    if tells_slope(prompts, peak):
        line = fit_line(prompts)
        if line.slope > 0 and line.intercept <= 0:  # times that curve up: join the ends
            line = fit_line([(0, min(prompts)[1]), max(prompts)])
        if line.slope > 0:
            return {"P": 1 / line.intercept, "Pc": line.intercept / line.slope}
    context, seconds = mean_point(prompts)
    return prefill_at(prior, context, seconds, peak)


def step_costs(inputs: dict[str, float], steps: "list[tuple[int, float, float]]") -> list[tuple[int, float]]:
    """For each count of streams, what a measured step takes beyond its overhead and its bytes."""
    from turntax.core.model.batch import Batch  # only the Swarm needs it

    batch = Batch(inputs, ())
    costs = []
    for streams in sorted({step[0] for step in steps}):
        rows = [(context, seconds) for count, context, seconds in steps if count == streams]
        beyond = [
            seconds - batch.bytes_seconds(streams, batch.token.cache_seconds(context)) for context, seconds in rows
        ]
        # One cost serves every context. These weights give the least squared relative error.
        weights = [seconds**-2 for _, seconds in rows]
        costs.append((streams, max(sum([a * b for a, b in zip(beyond, weights)]) / sum(weights), 0.0)))
    return costs
