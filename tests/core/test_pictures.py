"""Every game's picture. That none shows hidden things is a conformance check."""

import re
from xml.etree import ElementTree

import gymnasium
import numpy as np
import pytest
from PIL import Image

import biowild_env
from game_core import Batch, InputError, load_game
from game_core.match import Match
from game_core.render.picture import Box, Chip, Picture, width_of
from tests.core.playing import ENV_ID, play_out
from tests.core.toy_games import DARE

SETUPS = {
    "biowild": ("biowild", {}),
    "dei": ("dei", {"automas": "fauns"}),
    "dei pack": ("dei", {"seats": 4, "modules": "all", "factions": "random"}),
    "fateforge": ("fateforge", {"seats": 4}),
}
MARKUP = "</text><script>x=1</script>&"


def words(picture):
    return [text.text or "" for text in ElementTree.fromstring(picture.svg()).iterfind("{*}text")]


def positions(setup, every):
    match, steps = Match(setup, seed=3), 0
    while not match.state.finished:
        if steps % every == 0:
            yield match
        scores = match.advise()
        match.step(max(scores, key=scores.get))
        steps += 1
    yield match


@pytest.mark.parametrize(("game", "options"), SETUPS.values(), ids=SETUPS)
def test_a_games_pictures_keep_one_size_stay_inside_it_and_say_stand_in(game, options):
    sizes, drawn = set(), set()
    for match in positions(load_game(game).setup(**options), every=25):
        picture = match.draw()
        sizes.add((picture.width, picture.height))
        drawn.add(picture.svg())
        assert "stand-in" in " ".join(words(picture)).casefold()
        for text in ElementTree.fromstring(picture.svg()).iterfind("{*}text"):
            x, y, size = (float(text.get(name)) for name in ("x", "y", "font-size"))
            assert 0 <= x <= picture.width - width_of(text.text or "", size) and size <= y <= picture.height
    assert len(sizes) == 1 and len(drawn) > 2


def test_a_seat_sees_the_stances_of_its_own_line_and_not_the_opponents():
    setup = load_game("biowild").setup()
    one, other = Match(setup), Match(setup)
    one.step(min(one.legal()))
    other.step(min(other.legal()) + 1)  # The same card, in its other Stance.
    assert one.draw(1).svg() == other.draw(1).svg()
    assert one.draw(0).svg() != other.draw(0).svg() and one.draw().svg() != other.draw().svg()


def test_text_stays_text_and_long_text_is_cut():
    picture = Picture(400, 60, MARKUP)
    picture.text(0, 0, MARKUP + "\x1b\x00\uffff")
    picture.chips(Box(0, 20, 100, 30), [Chip("Wolf " * 100, "#000000")])
    first, second = words(picture)
    assert first.startswith(MARKUP) and "<script" not in picture.svg()
    assert second.endswith("…") and len(second) < 30


def test_a_chip_of_one_letter_is_not_shrunk():
    picture = Picture(400, 60, "")
    picture.chips(Box(0, 20, 100, 30), [Chip("1", "#000000")], size=12)
    assert 'font-size="12"' in picture.svg()


def test_pixels_have_the_shapes_colours_at_their_places():
    picture = Picture(40, 20, "")
    picture.rect(Box(20, 0, 20, 20), "#ff0000", radius=0)
    picture.polygon([(0, 0), (10, 0), (0, 10)], "#0000ff")
    pixels = picture.pixels()
    assert (pixels.shape, pixels.dtype) == ((20, 40, 3), np.uint8)
    assert pixels[10, 30].tolist() == [255, 0, 0] and pixels[2, 2].tolist() == [0, 0, 255]


def test_a_picture_is_saved_by_its_ending_and_replaces_no_other_file(tmp_path):
    picture = Batch("biowild", 1).draw()
    assert picture.save(tmp_path / "a.svg").read_text("utf-8") == picture.svg()
    assert np.array_equal(Image.open(picture.save(tmp_path / "a.PNG")), picture.pixels())
    with pytest.raises(InputError, match=r"must end in \.svg or \.png"):
        picture.save(tmp_path / "a.jpg")
    with pytest.raises(InputError, match=r"a\.svg"):
        Picture(9, 9, "").save(tmp_path / "a.svg")


def test_whatever_holds_a_position_shows_it_in_a_notebook():
    from IPython.core.formatters import DisplayFormatter

    env, envs, aec = gymnasium.make(ENV_ID).unwrapped, gymnasium.make_vec(ENV_ID, 2), biowild_env.aec_env()
    assert "image/svg+xml" not in DisplayFormatter().format(env)[0]
    for each in (env, envs, aec):
        each.reset(seed=0)
    for shown in (env, envs, aec, Batch("biowild", 2), Match(env.setup), env.draw()):
        assert DisplayFormatter().format(shown)[0]["image/svg+xml"].startswith("<svg")


def test_a_game_that_draws_nothing_shows_its_text():
    match = Match(DARE.setup())
    assert [re.sub(r"\s", " ", line) for line in words(match.draw(0))] == [match.render(0)]


@pytest.mark.parametrize("env_id", [ENV_ID, "dei_env:DEI-v0", "fateforge_env:Fateforge-v0"])
def test_gymnasiums_recorder_writes_a_video_of_the_pictures(env_id, tmp_path):
    import imageio_ffmpeg

    env = gymnasium.make(env_id, render_mode="rgb_array")
    env = gymnasium.wrappers.RecordVideo(env, str(tmp_path / "videos"), video_length=3, disable_logger=True)
    _, info = env.reset(seed=0)
    opening = env.unwrapped.draw().pixels()
    play_out(env, info)
    env.close()
    about, *frames = imageio_ffmpeg.read_frames(str(next((tmp_path / "videos").glob("*.mp4"))))
    assert about["size"] == opening.shape[1::-1] and len(frames) >= 3
    first = np.frombuffer(frames[0], np.uint8).reshape(opening.shape)
    assert np.abs(first.astype(int) - opening).mean() < 8
