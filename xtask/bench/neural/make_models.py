"""Writes the models that peers need in their own formats: FOLDER

COMET's released models are too large for a benchmark, so this is the base encoder with a head of
COMET-22's sizes and random weights. It does the same work, and its scores mean nothing.
"""

import sys
from pathlib import Path

import gguf
import pytorch_lightning
import torch
import yaml
from comet.models import RegressionMetric
from transformers import AutoModel, AutoModelForCausalLM

ENCODERS = {
    "bertscore": ("FacebookAI/roberta-base", 10),
    "embedding": ("sentence-transformers/all-MiniLM-L6-v2", 6),
}
DECODER = "HuggingFaceTB/SmolLM2-135M-Instruct"


def write_comet(folder: Path) -> None:
    torch.manual_seed(0)
    model = RegressionMetric(pretrained_model="FacebookAI/xlm-roberta-base", layer_norm=False)
    trainer = pytorch_lightning.Trainer(logger=False)
    trainer.strategy.connect(model)
    trainer.save_checkpoint(folder / "checkpoints/model.ckpt", weights_only=True)
    (folder / "hparams.yaml").write_text(yaml.dump(dict(model.hparams)))


def write_onnx(name: str, layers: int, path: Path) -> None:
    model = AutoModel.from_pretrained(name, num_hidden_layers=layers, add_pooling_layer=False)
    model.config.return_dict = False
    ids = torch.full((2, 8), 5)
    mask = torch.tensor([[1] * 8, [1] * 5 + [0] * 3])
    axes = {name: {0: "texts", 1: "tokens"} for name in ("ids", "mask", "hidden")}
    names = {"input_names": ["ids", "mask"], "output_names": ["hidden"]}
    torch.onnx.export(model, (ids, mask), path, dynamic_axes=axes, dynamo=False, **names)


def write_gguf(path: Path) -> None:
    """The decoder in single precision, without a vocabulary, as llama.cpp is given ids."""
    model = AutoModelForCausalLM.from_pretrained(DECODER, dtype=torch.float32)
    config = model.config
    head_width = config.hidden_size // config.num_attention_heads
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_tokenizer_model("none")
    writer.add_vocab_size(config.vocab_size)
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_block_count(config.num_hidden_layers)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    writer.add_rope_freq_base(config.rope_theta)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
    for name, weights in model.named_parameters():
        if "q_proj" in name or "k_proj" in name:
            # llama.cpp rotates neighbours together, and transformers values half a head apart.
            halves = weights.reshape(-1, 2, head_width // 2, config.hidden_size)
            weights = halves.transpose(1, 2).reshape(weights.shape)
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), weights.detach().numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def main() -> None:
    folder = Path(sys.argv[1])
    write_comet(folder / "comet")
    for metric, (name, layers) in ENCODERS.items():
        write_onnx(name, layers, folder / f"{metric}.onnx")
    write_gguf(folder / "decoder.gguf")


main()
