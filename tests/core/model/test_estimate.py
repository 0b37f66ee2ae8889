import math
import random

import pytest

from tests.engines import on_micropython
from turntax.catalog.devices import devices, hosts
from turntax.catalog.machines import host_numbers, machine_numbers
from turntax.catalog.models import models
from turntax.core.fields import FIELDS
from turntax.core.model.estimate import estimated, shares_between, spread, token_costs
from turntax.core.model.shape import sizes
from turntax.core.model.token import TokenCost

# Round numbers, so that each expected time can be worked by hand.
CARD = {"peak": 1000, "flops": 100, "layer": 50, "route": 25, "recur": 2, "read": 1.25, "unpack": 5, "cache": 2}
CARD |= {
    "dequant": 0.5,
    "attend": 4,
    "hop": 300,
    "sync": 20,
    "stream": 2,
    "matmul": 2,
    "tile": 64,
    "scan": 100,
    "load": 1,
}
CARD |= {"pattend": 3, "pcache": 10, "ubatch": 512, "psync": 1, "copy": 40}
CARD |= {
    "tgsd": 0.1,
    "ppsd": 0.2,
    "tgdeep": 1,
    "ppdeep": 0.5,
    "tglayer": 0.05,
    "pplayer": 0.05,
    "tgtensor": 0.3,
    "pptensor": 1,
}
HOST = {"hostbw": 80, "hostread": 2, "hosthop": 100, "hostattend": 1, "hosttgsd": 0.2, "hostppsd": 0.4}
HOST |= {"hostanysd": 1}
DENSE = {"layers": 40, "active": 10, "kv": 50_000, "attn": 0.5}, {"W": 5.12, "k": 100_000, "kbits": 16}
MIXTURE = (
    {"layers": 40, "moe": 40, "active": 3, "xall": 32, "kv": 50_000, "attn": 0.5},
    {"W": 2, "We": 1, "routed": 1 / 16, "stored": 17, "k": 100_000},
)


def cost(model, machine=CARD, cards=1, split="layer", offload=0):
    return TokenCost(model[1] | estimated(*model, machine, cards, split, offload))


def test_a_decoded_token_is_layers_and_weights_and_cache():
    """2 ms of layers, 1 of arithmetic and 6.4 of weights. 10,000 tokens add 2 ms of cache and 0.2 of attention."""
    assert cost(DENSE).token_seconds(0) == pytest.approx(9.4e-3)
    assert cost(DENSE).token_seconds(10_000) == pytest.approx(11.6e-3)


def test_a_prompt_token_is_products_and_loading_and_attention():
    """400 µs of products and 10 of loading. 10,000 tokens add 150 µs of attention and 10 of cache."""
    assert cost(DENSE).prefill_seconds(1, 0.5) == pytest.approx(410e-6)
    assert cost(DENSE).prefill_seconds(1, 10_000.5) == pytest.approx(570e-6)


def test_a_larger_micro_batch_spreads_the_experts_cost():
    """At 512 tokens: 120 µs of products, 80 of experts' tiles and 33.2 of loading."""
    assert cost(MIXTURE).prompt_seconds == pytest.approx((120 + 113.2) * 1e-6, rel=1e-3)
    assert cost(MIXTURE, CARD | {"ubatch": 2048}).prompt_seconds == pytest.approx((120 + 113.2 / 4) * 1e-6, rel=1e-3)


def test_a_further_stream_costs_a_multiple_of_a_prompt_tokens_products():
    assert estimated(*MIXTURE, CARD, 1, "layer", 0)["per_stream"] == pytest.approx(2 * 120e-6)


def test_a_smaller_cache_saves_its_bytes_but_must_be_unpacked():
    """1 ms to read half of the bytes, 0.5 to unpack them, and the same 0.2 of arithmetic."""
    halved = DENSE[0], DENSE[1] | {"k": 50_000, "kbits": 8}
    assert cost(halved).cache_seconds(10_000) == pytest.approx(1.7e-3)


def test_a_typed_k_leaves_the_fixed_cache_alone():
    seconds = [cost((DENSE[0], DENSE[1] | {"F": 1, "k": k})).fixed_seconds for k in (0, 1, 100_000)]
    assert seconds == pytest.approx([2.2e-3] * 3)


def test_a_layer_split_adds_only_its_handovers():
    assert cost(DENSE, cards=3).token_seconds(10_000) == pytest.approx(11.6e-3 + 2 * 0.3e-3)


def test_a_tensor_split_shares_the_work_and_pays_in_each_layer():
    assert cost(DENSE, cards=2, split="tensor").token_seconds(10_000) == pytest.approx((2 + 9.6 / 2 + 0.8) * 1e-3)


def test_offloaded_experts_slow_decode_and_prefill_but_not_their_slopes():
    """Half of them: 0.5 GB at 40 GB/s instead of 800, 20 crossings, and 8 GB copied for each 512 prompt tokens."""
    whole, moved = cost(MIXTURE), cost(MIXTURE, CARD | HOST, offload=20)
    assert moved.flat_seconds - whole.flat_seconds == pytest.approx((12.5 - 0.625 + 2) * 1e-3)
    assert moved.prompt_seconds - whole.prompt_seconds == pytest.approx(625e-6)
    assert (moved.slope, moved.prompt_slope) == pytest.approx((whole.slope, whole.prompt_slope))


def test_offloaded_layers_read_their_cache_on_the_host():
    """A quarter of 1 GB and of 5 GFLOP takes (0.5 + 1.25) / 80 s there."""
    seconds = cost(DENSE, CARD | HOST, offload=10).cache_seconds(10_000)
    assert seconds == pytest.approx(0.75 * 2.2e-3 + 1.75 / 80)


def test_a_machine_without_a_host_offloads_nothing():
    assert estimated(*MIXTURE, CARD, 1, "layer", 20) == estimated(*MIXTURE, CARD, 1, "layer", 0)
    assert shares_between(token_costs(*MIXTURE, CARD, 1, "layer", 20), 0) == (0, 0)
    assert spread(CARD, 1, "layer", 0, (0, 0), True) == pytest.approx((math.exp(0.1), math.exp(0.2)))


def test_the_hosts_shares_are_what_offloading_adds():
    """Half of the experts: 12.5 ms of reading and 2 of crossing for 0.625 on the card, and 625 µs of copying."""
    shares = shares_between(token_costs(*MIXTURE, CARD | HOST, 1, "layer", 20), 0)
    assert shares == pytest.approx((13.875 / (5.8 + 13.875), 625 / (233.2 + 625)), rel=1e-3)


def test_doubts_add_in_squares():
    factors = spread(CARD | HOST, 2, "tensor", 16_000, (0.5, 0.25), False)
    assert [math.log(each) for each in factors] == pytest.approx([math.hypot(0.15, 0.1, 0.3), math.hypot(0.25, 0.1, 1)])


def test_a_host_of_any_speed_widens_only_decode():
    factors = spread(CARD | HOST, 1, "layer", 0, (0.5, 0.25), True)
    assert [math.log(each) for each in factors] == pytest.approx([math.hypot(0.1, 0.5), math.hypot(0.2, 0.1)])


def test_a_layer_split_magnifies_the_machines_own_doubt():
    assert spread(CARD, 4, "layer", 0, (0, 0), False) == pytest.approx((math.exp(0.105), math.exp(0.21)))


def random_setups(count):
    chance, catalog = random.Random(12), devices()
    for _ in range(count):
        shape, device = chance.choice(models()).model.shape(), chance.choice(catalog)
        machine = machine_numbers(device.id, chance.choice(device.backends)) | host_numbers(chance.choice(hosts()).id)
        given = sizes(shape, chance.choice(["", "q4_k_m", "iq2_xxs"]), chance.choice(["", "q4_0"]))
        for key in chance.sample(["W", "k", "F", "stored", "We"], chance.randrange(3)):
            given[key] = chance.choice([FIELDS[key].low, FIELDS[key].high])
        split, offload = chance.choice(["layer", "tensor"]), chance.choice([0, 1, 20, 999])
        yield [shape, given, machine, chance.randint(1, 8), split, offload]


def test_any_valid_input_gives_positive_values_that_a_link_accepts():
    for setup in random_setups(400):
        for key, value in estimated(*setup).items():
            assert 0 < value <= FIELDS[key].high, key


def test_micropython_agrees():
    setups = list(random_setups(40))
    expression = (
        "[estimated(*row), spread(row[2], row[3], row[4], 9000, shares_between(token_costs(*row), 9000), True)]"
    )
    answers = on_micropython("from turntax.core.model.estimate import *", expression, setups)
    for setup, (inputs, factors) in zip(setups, answers, strict=True):
        assert inputs == pytest.approx(estimated(*setup))
        assert factors == pytest.approx(spread(*setup[2:5], 9000, shares_between(token_costs(*setup), 9000), True))
