"""One job of the neural family: TOOL METRIC MODEL THREADS BATCH MODE FILE...

With MODE `loaded` it times one call after the model is in memory. With `process` it prints only the
result, as the whole process is timed. A language model's result is its loss in nats per token.
"""

import json
import math
import sys
from collections.abc import Callable
from pathlib import Path

from timing import lines, report

WINDOW, STRIDE = 1024, 512

Job = Callable[[list[list[str]]], list[float]]


def with_textgauge(metric: str, model: str, threads: int, _batch: int) -> Job:
    """The job, through the Python package."""
    import textgauge as tg
    from textgauge.compat import bert_score

    def bertscore(files: list[list[str]]) -> list[float]:
        return [tg.bertscore(*files, model=model, preset="bert-score", threads=threads).score]

    def stand_in(files: list[list[str]]) -> list[float]:
        figures = bert_score.score(*files, model_type=model, nthreads=threads)
        return [float(figures[2].mean())]

    def embedding(files: list[list[str]]) -> list[float]:
        return [tg.embedding(*files, model=model, threads=threads).score]

    def perplexity(files: list[list[str]]) -> list[float]:
        return [math.log(tg.perplexity(files[0], model=model, threads=threads).score)]

    jobs = {"bertscore": bertscore, "stand-in": stand_in, "embedding": embedding}
    return jobs.get(metric, perplexity)


def with_pytorch(metric: str, model: str, threads: int, batch: int) -> Job:
    """The job, through bert-score or transformers."""
    import torch

    torch.set_num_threads(threads)
    torch.set_grad_enabled(False)
    if metric == "bertscore":
        from bert_score import BERTScorer

        scorer = BERTScorer(model_type=model, num_layers=10)
        return lambda files: [scorer.score(*files, batch_size=batch)[2].double().mean().item()]

    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(model)
    network = AutoModelForCausalLM.from_pretrained(model)

    def perplexity(files: list[list[str]]) -> list[float]:
        windows = []
        for text in files[0]:
            ids, scored = [tokenizer.bos_token_id, *tokenizer(text, verbose=False).input_ids], 1
            for start in range(0, len(ids), STRIDE):
                if scored < len(ids):
                    windows.append((ids[start : start + WINDOW], scored - start))
                    scored = start + WINDOW
        loss, tokens = 0.0, 0
        for at in range(0, len(windows), batch):
            some = windows[at : at + batch]
            longest = max(len(ids) for ids, _ in some)
            padded = torch.tensor([ids + [0] * (longest - len(ids)) for ids, _ in some])
            hidden = network.base_model(padded, use_cache=False).last_hidden_state
            # Like textgauge, it applies the output layer only where a token is scored.
            rows = [hidden[row, skip - 1 : len(ids) - 1] for row, (ids, skip) in enumerate(some)]
            targets = torch.tensor([token for ids, skip in some for token in ids[skip:]])
            logits = network.lm_head(torch.cat(rows))
            loss += torch.nn.functional.cross_entropy(logits, targets, reduction="sum").item()
            tokens += len(targets)
        return [loss / tokens]

    return perplexity


def main() -> None:
    """Run the job that the arguments describe."""
    tool, metric, model, threads, batch, mode, *paths = sys.argv[1:]
    start = with_textgauge if tool == "textgauge" else with_pytorch
    job = start(metric, model, int(threads), int(batch))
    files = [[Path(p).read_text("utf-8")] if metric == "document" else lines(p) for p in paths]
    if mode == "process":
        print(json.dumps({"results": [{"score": score} for score in job(files)]}))
    else:
        job([["Load the model."] for _ in paths])
        report(lambda: job(files), list)


main()
