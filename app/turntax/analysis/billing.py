"""What a logged run cost: each request at the prices of the model that served it."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from turntax.analysis.trace import AgentLog
from turntax.core.model.prices import Prices

MOST_MODELS = 200  # each name is a search of the price table, and no real log has more than a few


@dataclass(frozen=True)
class LogBill:
    """The dollars by model, as the log names them, and the number of requests whose model has no price.

    It is `hourly` if most of what it wrote to a cache was written for an hour.
    """

    by_model: dict[str, float]
    unpriced: int
    hourly: bool

    @property
    def dollars(self) -> float | None:
        """The whole bill, or None if a part of it is unknown."""
        return None if self.unpriced else sum(self.by_model.values())


def log_bill(log: AgentLog, prices_of: Callable[[str], Prices | None]) -> LogBill:
    """The bill for every request, subagents' too."""
    known = {model: prices for model in log.models[:MOST_MODELS] if (prices := prices_of(model))}
    if not known:
        return LogBill({}, log.requests + log.subagent_requests, hourly=False)
    by_model: defaultdict[str, float] = defaultdict(float)
    unpriced = written = written_for_an_hour = 0
    for request in log.billed:
        if request.model not in known:
            unpriced += 1
            continue
        rates = known[request.model].at(request.input + request.read + request.write_5m + request.write_1h)
        cached = request.read * rates.read + request.write_5m * rates.write + request.write_1h * rates.hour
        by_model[request.model] += request.input * rates.input + cached + request.output * rates.output
        written += request.write_5m + request.write_1h
        written_for_an_hour += request.write_1h
    return LogBill(dict(by_model), unpriced, hourly=2 * written_for_an_hour > written)
