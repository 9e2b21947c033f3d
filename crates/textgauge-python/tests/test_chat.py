"""Messages and conversations in place of strings."""

from types import SimpleNamespace
from typing import Any

import numpy as np
import pytest

import textgauge as tg

TEXT = "the ferry leaves at noon"
REFERENCE = "the ferry leaves at midday"
QUESTION = {"role": "user", "content": "when does it leave?"}
CALL = {"role": "assistant", "content": "", "tool_calls": [{"type": "function"}]}
RESULT = {"role": "tool", "content": "12:00"}
PARTS = [
    {"type": "thinking", "thinking": "hm", "text": None},
    {"type": "text", "text": "the ferry "},
    {"type": "image", "image": object(), "text": None},
    {"type": "text", "text": "leaves at noon"},
]


def reply(content: object) -> dict[str, object]:
    return {"role": "assistant", "content": content}


@pytest.mark.parametrize(
    "chat",
    [
        reply(TEXT),
        [reply(TEXT)],
        [{"content": TEXT}],
        [reply(PARTS)],
        [reply(f"<think>hm</think>{TEXT}")],
        [{**reply(TEXT), "reasoning_content": "hm"}],
        (QUESTION, reply("which one?"), QUESTION, reply(TEXT), QUESTION),
        [CALL, RESULT, reply(TEXT)],
        [reply(TEXT), CALL, RESULT],
        np.array([QUESTION, reply(np.array(PARTS))]),
        SimpleNamespace(role="assistant", content=TEXT, tool_calls=None),
    ],
)
def test_a_chat_is_its_last_assistant_text(chat: Any) -> None:
    expected = tg.chrf(TEXT, REFERENCE).score
    assert tg.chrf([chat], [REFERENCE]).score == expected
    assert tg.chrf([REFERENCE], [chat]).score == tg.chrf(REFERENCE, TEXT).score
    assert tg.pairwise("chrf", [chat], [REFERENCE])[0, 0] == expected


def test_a_bare_message_or_conversation_is_one_segment() -> None:
    assert tg.wer(reply(TEXT), REFERENCE) == tg.wer(TEXT, REFERENCE)
    assert tg.wer([QUESTION, reply(TEXT)], REFERENCE) == tg.wer(TEXT, REFERENCE)
    assert tg.wer([reply(TEXT), reply(TEXT)], [TEXT, TEXT]).segments == 2
    with pytest.raises(ValueError, match="has length 1"):
        tg.wer([QUESTION, reply(TEXT)], [TEXT, TEXT])


def test_scorers_and_comparisons_take_chats() -> None:
    chats = [[reply(TEXT)]] * 60
    scorer = tg.Scorer("wer")
    scorer.update(chats, [REFERENCE] * 60)
    assert scorer.result().score == 0.2
    report = tg.compare([REFERENCE] * 60, chats, [REFERENCE] * 60, metrics="wer")
    assert report["candidate"]["wer"].delta == 0.2


@pytest.mark.parametrize(
    "chat", [[reply(None)], [CALL, RESULT], [reply(TEXT), QUESTION, reply("")]]
)
def test_a_reply_without_text_is_empty(chat: Any) -> None:
    assert tg.wer([chat], [REFERENCE]).score == 1


def test_a_prompt_is_refused() -> None:
    with pytest.raises(ValueError, match=r'hyps\[1\] holds no message with the role "assistant"'):
        tg.wer([[reply(TEXT)], [QUESTION]], [TEXT, TEXT])
