import io

import pytest
from PIL import Image

from turntax.catalog.compiled import provide_catalog
from turntax.core.registry import NAMES
from turntax.site import BuildError, social


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("", ""),
        ("https://example.org", "https://example.org/"),
        (" HTTPS://example.org/turntax ", "https://example.org/turntax/"),
        ("http://example.org:8000/a/b/index.html", "http://example.org:8000/a/b/"),
    ],
)
def test_an_address_is_taken_as_people_write_it(url, address):
    assert social.site_address(url) == address


@pytest.mark.parametrize("url", ["example.org", "/turntax", "ftp://example.org", "https://example.org/?a", "http://[x"])
def test_any_other_is_refused(url):
    with pytest.raises(BuildError, match="has to look like"):
        social.site_address(url)


def test_measures_picture_shows_a_benchmark():
    provide_catalog()
    poster = social.poster("measure", "")
    assert "gpt-oss 120B" in poster
    assert poster.count("<circle") >= 3


def test_each_page_has_a_picture_of_its_own_with_a_title_and_a_chart():
    provide_catalog()
    images = social.images(NAMES, "https://example.org/")
    assert len(set(images.values())) == len(NAMES)
    for png in images.values():
        image = Image.open(io.BytesIO(png))
        assert (image.format, image.size) == ("PNG", (1200, 630))
        title, chart = image.crop((0, 0, 1200, 80)), image.crop((0, 200, 1200, 500))
        assert sum(title.convert("L").histogram()[:64]) > 1000  # dark pixels: the font was found
        assert sum(chart.convert("RGB").convert("HSV").getchannel("S").histogram()[100:]) > 300  # coloured pixels
