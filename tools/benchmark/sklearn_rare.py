# mypy: disable-error-code="import"
"""scikit-learn's class-weighted logistic regression on tf-idf of words.

usage: sklearn_rare.py CORPUS.csv
The labels are `rare` and `rest`. Prints the test split's `f1` for `rare` as JSON.
"""

import json
import sys

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline

rows = pd.read_csv(sys.argv[1], dtype=str, keep_default_na=False)
train, test = rows[rows.split == "train"], rows[rows.split == "test"]
model = make_pipeline(
    TfidfVectorizer(min_df=2, sublinear_tf=True), LogisticRegression(class_weight="balanced")
).fit(train.text, train.labels)
print(json.dumps({"f1": f1_score(test.labels, model.predict(test.text), pos_label="rare")}))
