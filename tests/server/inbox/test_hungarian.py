"""A Hungarian player's replies."""

from contextlib import suppress
from dataclasses import replace

import pytest

from expacity_engine import Unreadable
from expacity_engine.languages.lexicon import folded
from expacity_server.inbox.requests import Request, read_reply
from expacity_server.inbox.slips import Slips
from expacity_server.mail import samples
from expacity_server.mail.escaping import defused
from expacity_server.mail.interpreter import opening_verb
from tests.server.inbox import reading
from tests.server.inbox.reading import CONTEXT, PLAYED
from tests.support.tongues import HUNGARIAN, english_in

TURN = "lerak R N1\nvesz 3\nvége\nmegtart C vagy legjobb"
OWN = {
    "language": HUNGARIAN,
    "names": ("éva", "kiss"),
    "settings": ("autokeep", "timezone", "mail", "language", "receipts", "quiet"),
}


def asked(text, **context):
    return reading.asked(text, **OWN | context)


@pytest.mark.parametrize(
    "letter",
    [
        "{}",
        "Szia!\n\n{}\n\nÜdv,\nÉva",
        "Kedves Béla!\nBocs a késésért, itt a lépésem:\n\n{}\n\nKöszönettel:\nKiss Éva",
        "{}\nKöszi",
        "{}\n\nKösz",
        "{}\n\nKiss Éva\nTervező mérnök\nTető Kft.\nSzabadság tér 5.\nÚj utca 3.",
        "{}\n\niPhone-omról küldve",
        "{}\n\nGalaxy eszközömről küldve",
        "Végre van időm. Tervezni is szeretek.\n\n{}\n\nVeszélyes ellenfél vagy!",
        "Vége a nyárnak, sajnos.\n\n{}",
        "{}\n\nExpacity <x@example.org> ezt írta (időpont: 2027. jan. 4., H, 12:00):\n> vesz 2",
        "{}\n\nFeladó: Expacity <x@example.org>\nElküldve: 2027. január 4., hétfő 12:00\n"
        "Címzett: eva@example.org\nTárgy: Rajtad a sor\n\nlerak C S1\nvége",
    ],
)
def test_a_turn_plays_in_a_letter(letter):
    unaccented = "".join(folded(it).upper() if it.isupper() else folded(it) for it in letter)
    assert asked(letter.format(TURN)) == asked(unaccented.format(folded(TURN))) == PLAYED


@pytest.mark.parametrize(
    "typed",
    [
        "Lerak R N1. Vesz 3. Vége. Megtart C vagy legjobb.",
        "1. lerak R N1\n2. vesz 3\n3. vége\n4. megtart C vagy legjobb",
        "- *lerak R N1*\n- *vesz 3*\n- vége :)\n- megtart C vagy legjobb  # remélem",
        "Lerakom az R lapkát N1-re, 3 elemet veszek, aztán vége, megtart C vagy legjobb",
        "zone R N1; vesz 3; end; megtart C or best",
        "lerak R\nN1; vesz 3; vége; megtart C vagy\nlegjobb",
        "Javaslat: lerak R N1; vesz 3; vége; megtart C vagy legjobb",
    ],
)
def test_other_ways_to_write_it(typed):
    assert asked(typed) == PLAYED


@pytest.mark.parametrize(
    ("typed", "word", "text"),
    [
        ("javasolt", "suggested", ""),
        ("Csatlakozom!", "join", ""),
        ("elutasítom", "decline", ""),
        ("Súgó?", "help", ""),
        ("tipp", "hint", ""),
        ("térkép", "board", ""),
        ("szabályok", "rules", ""),
        ("visszatérek", "back", ""),
        ("feladom brisk-otter", "resign", ""),
        ("lefúj brisk-otter", "cancel", ""),
        ("szabadság 7 nap", "vacation", "7d"),
        ("szabadság két hétre", "vacation", "2w"),
        ("javaslat", "hint", ""),
        ("szabadság ki", "vacation", "off"),
        ("beállít automata be", "set", "autokeep on"),
        ("beállít levél napi", "set", "mail digest"),
        ("beállít nyelv en", "set", "language en"),
        ("új bob és cy", "new", "bob, cy"),
        ("terv törlés", "plan", "clear"),
        ("terv lerak R N1 vagy N2; vesz 3", "plan", "zone r n1 or n2; take 3"),
        ("terv védett\nlerak R N1\nkülönben\nvesz", "plan guarded", "zone r n1; otherwise; take"),
        ("előnézet\nlerak R N1", "preview", "zone r n1"),
    ],
)
def test_the_words(typed, word, text):
    assert asked(typed) == asked(folded(typed)) == [Request(word, text)]


def test_talk_notes_and_names_stay_as_they_were_typed():
    talk = "a tető szép, de vége a jó világnak, mert holnap én is építek egyet oda,"
    talk += "\ntábla ide, tábla oda"
    assert asked(f"üzen {talk}") == [Request("say", talk.replace("\n", " "))]
    assert asked("jegyzet: iskola, vége") == [Request("note", "iskola, vége")]
    assert asked("beállít név Nap Ki") == [Request("set", "name Nap Ki")]
    assert asked("csere Vége helyett cy", is_waiting=True) == [Request("replace", "Vége with cy")]


@pytest.mark.parametrize("line", ["szabadság január 5-ig", "szabadság jövő hétfőig"])
def test_a_vacation_that_we_cannot_read_is_named_in_the_answer(line):
    read = read_reply(f"{TURN}\n{line}", None, replace(CONTEXT, **OWN))
    assert read.passed_over == [line]


def test_a_message_below_a_turn_is_said():
    assert asked(f"{TURN}\nüzenet: szép volt!") == [*PLAYED, Request("say", "szép volt!")]


@pytest.mark.parametrize("line", ["Hoppá, tévedtem", "Stornó", "Oops, my mistake"])
def test_an_apology_below_a_turn_holds_it_back(line):
    with pytest.raises(Slips, match="casts doubt"):
        asked(f"{TURN}\n{line}")


def test_each_sample_can_be_typed_as_it_is_shown():
    blanks = {
        "TILE|LAPKA": "R",
        "PLACE|MEZŐ": "N1",
        "ORDERS|UTASÍTÁSOK": "take",
        "WORDS|SZÖVEG": "x",
        "NAME VALUE|NÉV ÉRTÉK": "mail off",
        "WHO|ÚJ-NÉV|NEVEK": "cy",
        "NAME|NÉV": "bob",
        "GAME|JÁTSZMA|LEAGUE|LIGA": "brisk-otter",
        "CODE|KÓD": "en",
    }

    def filled(text):
        for names, value in blanks.items():
            for name in names.split("|"):
                text = text.replace(name, value)
        return text + "\ntake" * (text in ("preview", "előnézet"))

    others = samples.JOIN, samples.CONFIRM, samples.HELP, samples.MAIL_ON, samples.WHOLE_TURN
    for sample in (*samples.ORDERS, *samples.WORDS, *samples.BEFORE_A_LEAGUE, *others):
        shown = HUNGARIAN.say(sample.typed)
        assert english_in(shown) == []
        meant = asked(filled(str(sample.typed)), is_waiting=True)
        assert asked(filled(shown), is_waiting=True) == meant != []


@pytest.mark.parametrize(
    "typed",
    [
        "planéta",
        "Planéta Kft.",
        "Endre",
        "Szia!\nÜdv,\nÉva",
        "Tervezem, hogy holnap lépek.",
        "Terv szerint haladok.",
        "Új év, új remények!",
        "Mond meg Annának, hogy késem.",
        "Üzenetet hagytam neked.",
        "Veszprémben vagyok a héten.",
        "Szabadság tér 5.",
        "Táblajátékot régen játszottam.",
        "Készülök a hétvégére.",
        "Végeztem mára, jó éjt!",
    ],
)
def test_prose_does_nothing(typed):
    found = read_reply(typed, None, replace(CONTEXT, **OWN))
    assert (found.requests, found.passed_over) == ([], [])


def test_a_word_that_only_starts_like_ours_opens_nothing():
    words = ("planéta", "endő", "sayó", "plan", "endSent", "Építész", "épít N1")
    assert list(map(opening_verb, words)) == [None, None, None, "plan", "end", None, "build"]


@pytest.mark.parametrize(
    "typed",
    [
        f"Ha Béla az N2-re rak, akkor ezt lépném:\n{TURN}",
        f"Szerinted ez így jó?\n{TURN}",
        f"Ezt még ne játszd meg\n{TURN}",
        f"{TURN}\nMégse, várj!",
        f"{TURN}\nJa, az N1 helyett S1 legyen",
        f"{TURN}\n\nÜdv,\nÉva\n\nUi.: mégsem",
        f"{TURN}\n\nÜdv,\nÉva\n\ntető N1",
        f"{TURN}\nés tegyél tetőt N1-re is",
        f"{TURN}\nelőnzet",
        "lerak R É1\nvesz 3\nvége",
        "üzen jó lépés; lerak R N1; vesz 3",
        "feladom",
    ],
)
def test_what_is_in_doubt_is_refused_in_hungarian(typed):
    with pytest.raises(Unreadable) as refused:
        asked(typed)
    assert english_in(HUNGARIAN.say(refused.value.phrase), CONTEXT.game) == []


@pytest.mark.parametrize(
    ("typed", "corrected"),
    [
        ("lerak iskla N1\nvesz 3", "zone school N1\ntake 3"),
        ("lerak R N1\népt N1\nvesz 2", "zone R N1\nbuild N1\ntake 2"),
        ("lerak R N1\nvesz 3\nvge", "zone R N1\ntake 3\nend"),
        ("lerak R N1, majd vesz 3", "zone r n1; take 3"),
    ],
)
def test_a_slip_is_offered_mended(typed, corrected):
    with pytest.raises(Slips) as refused:
        asked(typed)
    assert refused.value.corrected == corrected


@pytest.mark.parametrize(
    ("word", "replies"),
    [
        ("join", "Igen|igen, köszi|Persze, benne vagyok!|Szia Béla!\nSzívesen játszom.\nÜdv,\nÉva"),
        ("join", "Naná|Oké, mehet|Köszönöm a meghívást, számíthatsz rám|igen játszom|yes"),
        ("decline", "Nem|Köszi, nem|Sajnos most nem érek rá, de köszönöm.|Ezt most kihagyom|no"),
        (None, "Nem tudom|Talán|Igen, ha hétvégén kezdünk|Persze, de csak jövő héttől|Mi ez?"),
        (None, "Nem gond|Jó napot!|Még nem|Benne vagyok, viszont elutazom|Igen? Nem?"),
    ],
)
def test_a_yes_or_a_no(word, replies):
    for reply in replies.split("|"):
        for typed in (reply, folded(reply)):
            found = asked(typed, invites=True, names=("éva", "eva"))
            assert found == ([Request(word)] if word else []), typed


def test_a_lone_choice_and_a_lone_done():
    assert asked("Iskola", offer=("school", "bar")) == [Request("play", "keep school")]
    assert asked("kész") == [Request("play", "done")]
    assert asked("Oké, kész") == asked("Iskola") == []


@pytest.mark.parametrize("typed", ["javasolt", "vége", "igen", "üzen szia", "szabadság 7 nap"])
def test_an_english_players_reply_is_not_read_so(typed):
    assert reading.asked(typed, invites=True) == []


@pytest.mark.parametrize("text", [TURN, "feladom brisk-otter", "új bob", "N1-re építek", "KÉSZ"])
def test_what_others_wrote_is_defused(text):
    assert asked(text)
    for each in (text, folded(text)):
        with suppress(Unreadable):
            assert asked(defused(each)) == []
