"""Our own MIME and PNG, read back by the standard library and by Pillow."""

import email
import email.policy
from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from expacity_server.mail import mime, picture, png
from tests.server.mail.post import text

STRICT = email.policy.default.clone(raise_on_defect=True)
AWKWARD = st.lists(
    st.sampled_from(["\n", " ", "\t", ".", "=", "=_", "From ", "--", "ő", "─", "x" * 70, "\0"])
).map("".join)


def read(raw):
    assert raw.isascii()
    assert all(len(line) <= 998 for line in raw.split(b"\r\n"))
    assert not set(raw.replace(b"\r\n", b"")) & set(b"\r\n\0")
    return email.message_from_bytes(raw, policy=STRICT)


@given(AWKWARD, st.binary(max_size=300))
@settings(derandomize=True, deadline=None)
def test_any_text_and_any_picture_come_back_as_they_were(words, content):
    page = mime.multipart("related", mime.text(words, "html"), mime.png(content, "a@b"))
    raw = mime.message({}, mime.multipart("alternative", mime.text(words), page))
    plain, html, image = (it.get_content() for it in read(raw).walk() if not it.is_multipart())
    assert plain.replace("\r\n", "\n") == words.removesuffix("\n") + "\n"
    assert (html, image) == (plain, content)
    assert max(map(len, mime.quoted_printable(words).split(b"\r\n"))) <= 76


@pytest.mark.parametrize("value", ["Hi\r\nBcc: eve@example.org", "Győző " * 40, "x " * 600])
def test_a_header_stays_one_header(value):
    mail = read(mime.message({"Subject": value}, mime.text("")))
    assert mail["Subject"] == " ".join(value.split())
    assert "Bcc" not in mail


def test_patches_lie_side_by_side_and_bands_below_each_other():
    palette, red, blue = bytes([0, 0, 0, 255, 0, 0, 0, 0, 255]), (255, 0, 0), (0, 0, 255)
    striped = Image.new("RGB", (2, 2), red)
    striped.putpixel((1, 0), blue)
    bands = [[png.patch(striped, palette), png.blank(4, 2)], [png.blank(6, 1)]]
    image = Image.open(BytesIO(png.encode(bands, palette))).convert("RGB")
    assert image.size == (6, 3)
    assert [image.getpixel(at) for at in ((0, 0), (1, 0), (1, 1))] == [red, blue, red]
    assert dict(map(reversed, image.getcolors()))[0, 0, 0] == 14


def test_boards_that_differ_only_in_their_names_are_not_mixed_up(club, post):
    tables = {club.game(*names): names for names in (("ann", "bob"), ("cy", "dee"))}
    for game, names in tables.items():
        board = text(post.last(club.mover(game), "turn")).partition("THE CITY")[2]
        assert all(f"= {name}" in board for name in names)


def test_a_turn_mail_in_the_middle_of_a_game_is_small_and_sharp_on_a_phone(club, post):
    game = club.game("ann", "bob")
    for _ in range(30):
        club.mover(game).take_turn(game)
    mail = post.last(club.mover(game), "turn")
    (part,) = (part for part in mail.walk() if part.get_content_type() == "image/png")
    assert len(mail.as_bytes(policy=email.policy.SMTP)) <= 70_000
    assert Image.open(BytesIO(part.get_content())).width >= 700


@pytest.mark.parametrize("cell", picture._CELLS)
def test_a_free_place_has_its_outline_on_every_side_at_every_size(cell):
    tile = picture._tile(picture._Face("free", ""), cell)
    image = Image.open(BytesIO(png.encode([[tile]], picture._palette())))
    for _ in range(4):
        image = image.rotate(90)
        assert any(image.getpixel((cell // 2, y)) for y in range(cell // 4))
