"""What a hosted model charges, in dollars per million tokens."""

MILLION = 1e6
KINDS = ("in", "read", "write", "hour", "out")  # "hour" is a cache write that lasts an hour
LONG = "long"  # listed as "longin" and so on: a price for requests of more than "tier" input tokens


class Rates:
    """The dollars that one token costs. Without a price of their own, cached tokens cost what plain input does."""

    def __init__(self, listed: dict[str, float]) -> None:
        self.input = listed["in"] / MILLION
        self.output = listed["out"] / MILLION
        self.read = listed.get("read", listed["in"]) / MILLION
        # Price lists write 0 where a write costs nothing extra. Nobody gives new input away.
        self.write = listed.get("write", 0) / MILLION or self.input
        self.hour = listed.get("hour", 0) / MILLION or self.write


class Prices:
    """A model's `listed` numbers: each of KINDS that it has, a long-context tier, and the `limit` of its context."""

    def __init__(self, listed: dict[str, float]) -> None:
        self.listed = listed
        self.tier = listed.get("tier")
        self.limit = listed.get("limit")
        self.short = Rates(listed)
        self.long = Rates({kind: listed.get(LONG + kind, listed[kind]) for kind in KINDS if kind in listed})

    def at(self, context: float) -> Rates:
        """The rates of a request with this many input tokens. A tier prices the whole request."""
        return self.long if self.tier is not None and context > self.tier else self.short

    def changed(self, prices: dict[str, float | None]) -> "Prices":
        """These prices in place of the listed ones, where None is no price. The tier multiplies each as it did."""
        old, listed = self.listed, dict(self.listed)
        for kind, price in prices.items():
            if price is None:
                listed.pop(kind, None)
                listed.pop(LONG + kind, None)
            elif price != old.get(kind):
                listed[kind] = price
                like = kind if old.get(kind) else "in"  # a price that was not listed rises as input does
                if LONG + like in old and old[like]:
                    listed[LONG + kind] = price * old[LONG + like] / old[like]
        return Prices(listed)

    def untiered(self) -> "Prices":
        """The prices if long requests cost what short ones do."""
        return Prices({kind: self.listed[kind] for kind in KINDS if kind in self.listed})

    def uncached(self) -> "Prices":
        """The prices with caching turned off, so that every token is plain input."""
        return self.changed({"read": None, "write": None})

    def hourly(self) -> "Prices":
        """The prices if every cache write is made to last an hour."""
        return self.changed({"write": self.listed.get("hour", self.listed.get("write")), "hour": None})
