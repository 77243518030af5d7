"""Telling the mood words among TMDb's keywords from those that say what a film is about."""

_MOODS = """absurd amused anxious calm cheerful comforting dark depressing disturbing dramatic dreary earnest
exhilarated exuberant farcical foreboding frantic gentle gloomy grim hilarious hopeful inspirational intense intimate
joyful lighthearted macabre meditative melancholy melodramatic mysterious nostalgic ominous optimistic philosophical
playful provocative reflective romantic sarcastic sardonic satirical sentimental shocking sincere sinister somber
suspenseful tense thoughtful tragic vibrant whimsical wistful witty"""
_REACTIONS = """admiring adoring affectation aggressive ambiguous ambivalent angry antagonistic apathetic apologetic
appreciative approving arrogant assertive audacious authoritarian awestruck baffled bewildered bitter blunt bold callous
candid cautionary celebratory clinical commanding compassionate complex complicated condescending critical cruel defiant
derisive desperate detached didactic direct disapproving disdainful disgusted disheartening disrespectful distressing
doubtful egotistical embarrassed empathetic enchant enraged enthusiastic euphoric excited factual familiar forceful
frightened frustrated grand harsh horrified incredulous informative inflammatory introspective loving mischievous
pathetic powerful pretentious ridiculous serious straightforward sympathetic"""
MOODS = frozenset(_MOODS.split())
REACTIONS = frozenset(_REACTIONS.split())
"""Words from the same list of TMDb's that describe neither a film's subject nor its mood."""


def split_moods(keywords: list[str]) -> tuple[list[str], list[str]]:
    """The keywords that name subjects, and the moods."""
    subjects = [word for word in keywords if word not in MOODS and word not in REACTIONS]
    return subjects, [word for word in keywords if word in MOODS]
