"""Writes references.json beside this file. Needs the package sentence-transformers."""

import json
import random
import unicodedata
from pathlib import Path

from sentence_transformers import SentenceTransformer

PROMPTS = {
    "sentence-transformers/all-MiniLM-L6-v2": "",
    "intfloat/e5-small-v2": "query: ",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "",
}
EMBEDDED = [
    "",
    "My card still hasn't arrived after two weeks. Is it lost?",
    "Qué película tan aburrida :( 😀 Очень плохо. 很无聊 ไม่สนุกเลย",
    "Wheat exports rose 4.5% to 1,200 tonnes, the ministry said, as prices fell again. " * 30,
]
TRICKY = [
    "a[SEP]b [MASK] <mask> <s></s><unk> [sep]",
    "İstanbul ΟΔΟΣ Straße ﬁn ｆｕｌｌ ① e\u0301 한국어",
    "\u00a0\u0301a\x00b\x1c\r\nc\u200d\ufeff\u0085d\ufffd▁e\u3000",
    "a\u166db a\u1734b a\u1885b a\u1886b a\ua9bdb a\U000111c9b a\U0002b820b a\u2e43b",
    "x" * 101 + " 5555555 !!!!!!!",
]


def random_texts(count: int) -> list[str]:
    generator = random.Random(1)
    characters = map(chr, range(0x20000))
    pool = [c for c in characters if unicodedata.category(c) not in ("Cn", "Co", "Cs", "Lo")]
    pools = [pool, pool[:1500], list("ab  ")]
    return [
        "".join(generator.choice(generator.choice(pools)) for _ in range(16)) for _ in range(count)
    ]


def main() -> None:
    texts = EMBEDDED + TRICKY + random_texts(60)
    models = {}
    for name, prompt in PROMPTS.items():
        model = SentenceTransformer(name, device="cpu")
        vectors = model.encode([prompt + text for text in EMBEDDED], normalize_embeddings=True)
        models[name] = {
            "ids": [model.tokenize([prompt + text])["input_ids"][0].tolist() for text in texts],
            "thousandths": (1000 * vectors).round().astype(int).tolist(),
        }
    content = json.dumps({"texts": texts, "models": models}, separators=(",", ":"))
    Path(__file__).with_name("references.json").write_text(content + "\n")


if __name__ == "__main__":
    main()
