"""Spreadsheets with more than a context and a speed."""

import pytest

from turntax.analysis.series import MachineFacts
from turntax.core.errors import InputError
from turntax.readers.intake import read_text


def read(text):
    """Each series' label with its generation and prompt rates, from lines that are joined by " // "."""

    def rates(points):
        return [(context, round(1 / seconds, 6)) for context, seconds in points]

    return [(each.label, rates(each.points), rates(each.prompts)) for each in read_text(lines(text)).series]


def lines(text):
    return text.replace(" // ", "\n") + "\n"


DECODE, PREFILL = [(2000, 50), (8000, 40)], [(1000, 1500), (4000, 1250)]


@pytest.mark.parametrize(
    "text",
    [
        "context,input tok/s,output tok/s // 2000,1500,50 // 8000,1250,40",
        "Context,Tokens/sec (output),Tokens/sec (input),Response time (s) // 2000,50,1500,4 // 8000,40,1250,13",
        "Context|Prompt Speed|Generation Speed // :--|:--|:-- // 2k|1.5k t/s|50 t/s // 8k|1,250 t/s|40.0 t/s",
        "ctx;PP tok/s;TG tok/s;TTFT (s) // 2000;1.500;50,0;1,3 // 8000;1.250;40,0;6,4",
        "context,tok/s in,tok/s out // 2000,1500,50 // 8000,1250,40",
        "PP,TG,context // 1500,50,2000 // 1250,40,8000",
        "context,prompt t/s,tokens/s,total t/s // 2000,1500,50,700 // 8000,1250,40,900",
        "max context,prompt tokens,eval rate,prompt eval rate // 32768,2000,50,1500 // 32768,8000,40,1250",
        "contextSize,promptTokensPerSecond,tokensPerSecond // 2000,1500,50 // 8000,1250,40",
        "n_ctx,prompt_per_second,predicted_per_second // 2000,1500,50 // 8000,1250,40",
        "| Context | pp / tg (t/s) | // | 2k | 1500 / 50 | // | 8k | 1250/40 |",
        "context\tprefill\tdecode // tokens\tt/s\tt/s // 2000\t1500\t50 // 8000\t1250\t40",
        "context,prefill,decode // ,t/s,ms // 2000,1500,20 // 8000,1250,25",
        "Context   Prefill    Decode // 2k        1500 t/s   50 t/s // 8k        1250 t/s   40 t/s",
        "context,phase,t/s // 2000,prefill,1500 // 2000,decode,50 // 8000,prefill,1250 // 8000,decode,40",
        "context,prefill t/s // 2000,1500 // 8000,1250 //  // context,decode t/s // 2000,50 // 8000,40",
    ],
)
def test_each_phase_has_its_column(text):
    assert read(text) == [("Measurements", DECODE, PREFILL)]


@pytest.mark.parametrize("text", ["depth,pp,tg // 2000,1500,50", "context,pp,tg // 0,n/a,n/a // 2000,1500,50"])
def test_a_prompt_at_a_depth_is_not_halved(text):
    assert read(text) == [("Measurements", DECODE[:1], [(2000, 1500)])]


@pytest.mark.parametrize(
    "text",
    [
        "context,latency (ms),tokens/s // 2000,5000,50 // 8000,900,40",
        "context,decode time (s),tokens/s // 2000,2,50 // 8000,2.5,40",
        "context,latency (ms),TG // 2000,500,50 // 8000,900,40",
        "context,t/s,GPU fan,backend time // 2000,50,1200 rpm,3 ms // 8000,40,1500 rpm,4 ms",
        "context,ms/token,tokens/s // 2000,20,50 // 8000,25,40",
        "context,TPOT (ms),TTFT (ms),E2E latency (s),req/s // 2000,20,900,3,0.3 // 8000,25,1900,5,0.2",
        "context,first token (ms),next token latency (ms) // 2000,900,20 // 8000,4000,25",
        "context,min t/s,avg t/s,peak t/s // 2000,45,50,55 // 8000,35,40,45",
        "context,tokens/s,words/s,tokens/J,requests per second // 2000,50,37,0.3,1 // 8000,40,30,0.2,1",
        "context,speed after prompt (t/s) // 2000,50 // 8000,40",
        "tokens,tokens/s,context // 128,50,2000 // 140,40,8000",
        "test,context,t/s // short,2000,50 // long context,8000,40",
        "context,output,tokens/s // 1936,128,50 // 7936,128,40",
        "prompt tokens,output tokens,time (s),tokens/s // 1936,128,3.1,50 // 7936,128,9,40",
        "depth,generated,generation time (s) // 1950,100,2 // 7950,100,2.5",
        "context,tg128 // 1936,50 // 7936,40",
        "context,tokens/ms // 2000,0.05 // 8000,0.040",
        "context,tokens per minute // 2000,3000 // 8000,2400",
        "context,µs/token // 2000,20000 // 8000,25000",
        "context,seconds per 1000 tokens // 2000,20 // 8000,25",
        "context,tokens/s,GPU memory (GB),GPU clock (MHz),KV cache // 2000,50,14,2500,256 // 8000,40,15,2500,1024",
        "context,tokens/s,GPU,cache hit rate // 2000,50,14.1 GB,0.5 // 8000,40,15 GB,0.6",
        "| Context | TG | Note | // | **2K** | **~50** | warm | // | `8K` (YaRN) | __40__* | | // | 32K | N/A | OOM |",
        "context,t/s // 2000,50 (cold) // 8000,40 ± 1 t/s ✅ // 9000,30-35 // 16k-32k,20 // 9500,14 GB",
        "\x1b[1mcontext,t/s\x1b(B\x1b[m // 2000,\x1b[32m50\x1b(B\x1b[m // 8000,40",
        "┏━━━━━━━━━┳━━━━━━━┓ // ┃ Context ┃ tok/s ┃ // ┡━━━━╇━━━━┩ // │ 2000 │ 50 │ // │ 8000 │ 40 │ // └────┴────┘",
        "- 2k context: 50 t/s // - 8k ctx → ~40 tok/s",
        "| ctx | t/s | // | 2k | 50 | // | 8k | 40 | //  // | GPU | Price | // |--|--| // | 3090 | 700 |",
        "context,t/s // 2000,50 // 4000,45,5 // failed,n/a // 8000,40",
    ],
)
def test_only_the_generation_speed_is_taken(text):
    assert read(text) == [("Measurements", DECODE, [])]


@pytest.mark.parametrize("text", ["context,t/s // 4Ki,50 // 1Mi,5", "context (Ki),t/s // 4,50 // 1024,5"])
def test_binary_prefixes(text):
    assert read(text)[0][1] == [(4096, 50), (1_048_576, 5)]


def test_repeats_with_their_own_readings_are_one_series():
    text = "context,run,t/s,temp // 0,1,80,60 // 0,2,79,61 // 8000,1,60,61 // 8000,2,61,65"
    assert read(text) == [("Measurements", [(0, 80), (0, 79), (8000, 61), (8000, 60)], [])]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("| Context | Ant | Bee | // | 2k | 50 t/s | 25 t/s | // | 8k | 40 t/s | 20 t/s |", ["ant", "bee"]),
        ("context,gpu tg,cpu tg // 2000,50,5 // 8000,40,4", ["gpu tg", "cpu tg"]),
        ("model,context,t/s,VRAM // A,2000,50,9 // ,8000,40,10 // B,2000,5,9 // ,8000,4,10", ["A", "B"]),
        ("gpu,context,t/s // 4090,2000,50 // 4090,8000,40 // 3090,2011,45 // 3090,8011,35", ["4090", "3090"]),
        ("| ctx | t/s | // | **A** | | // | 2k | 50 | // | 8k | 40 | // | B | | // |2k|5| // |8k|4|", ["A", "B"]),
        ("### A // ctx,t/s // 2k,50 // 8k,40 // ### B // ctx,t/s // 2k,5 // 8k,4", ["A", "B"]),
        ("| Name | tg32 @ d1984 | tg32 @ d7984 | // | A | 50 | 40 | // | B | 5 | 4 |", ["A", "B"]),
    ],
)
def test_setups_that_are_compared(text, labels):
    found = read(text)
    assert ([label for label, _, _ in found], found[0][1]) == (labels, DECODE)


def test_each_setup_keeps_its_own_prompt_speeds():
    found = read("ctx,4090 pp,3090 pp,4090 tg,3090 tg // 2k,1500,700,50,45 // 8k,1250,600,40,35")
    assert [prompts for _, _, prompts in found] == [PREFILL, [(1000, 700), (4000, 600)]]


def test_columns_may_name_the_machine():
    (series,) = read_text(lines("GPU,Backend,context,t/s // Ant 9,ROCm 7,0,50")).series
    assert series.machine == MachineFacts("rocm")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("context,A t/s,B t/s // 0,1500,58 // 8192,1300,47", "Both “a t/s” and “b t/s”.*Put “decode”"),
        ("context,tok/s,tok/s // 0,60,58 // 8192,50,47", "Both “tok/s” and “tok/s”"),
        ("context,tokens/s,throughput // 0,58,50 // 8192,47,30", "Both “tokens/s” and “throughput”"),
        ("context,TPOT (ms),output tok/s // 0,20,35 // 8192,25,21", "Both “tpot .ms.” and “output tok/s”"),
        ("context,latency (ms) // 1000,5000 // 8192,9000", "a token or of a whole request"),
        ("context,prefill t/s // 1000,900 // 8192,700", "no generation speed"),
        ("context,prefill,decode // 1000,900,50", "could be ms or tokens/s"),
    ],
)
def test_what_is_unclear_is_asked(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)
