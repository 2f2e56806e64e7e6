// The module fstore.native.core: models and vectors of texts in memory. fstore/native/core.pyi
// describes it. It never opens a store; worker.h says why.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <cmath>

#include "api/term_vectors.h"
#include "model/bytes.h"
#include "model/in_memory.h"
#include "python/watch.h"
#include "render/markup.h"
#include "render/svg.h"
#include "sql/model_rows.h"

namespace fstore::python {

namespace nb = nanobind;

namespace {

using LabelLists = std::vector<std::vector<std::string>>;

/// Views of Python's own strings, which the tuples keep alive and unchanged.
struct Texts {
  explicit Texts(const nb::tuple& texts_and_titles) {
    const auto texts = nb::cast<nb::tuple>(texts_and_titles[0]);
    const auto titles = nb::cast<nb::tuple>(texts_and_titles[1]);
    all.reserve(texts.size());
    for (std::size_t i = 0; i < texts.size(); ++i) {
      all.push_back({titles.empty() ? "" : utf8(titles[i]), utf8(texts[i])});
      bytes += all.back().title.size() + all.back().text.size();
    }
  }

  static std::string_view utf8(nb::handle text) {
    Py_ssize_t size = 0;
    const char* start = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
    if (start == nullptr) throw nb::python_error();
    return {start, static_cast<std::size_t>(size)};
  }

  /// Of the work of scoring them. Up to 32 texts are scored without the pool of threads.
  Length length() const {
    if (all.size() > 32 || bytes > 1 << 20) return Length::lengthy;
    return all.size() > 1 || bytes > 2048 ? Length::brief : Length::instant;
  }

  std::vector<Text> all;
  std::size_t bytes = 0;
};

/// A NumPy array of the cells, which lie in `owner`.
template <class Owner, class Cell>
nb::object array_of(std::unique_ptr<Owner> owner, Cell* cells,
                    std::initializer_list<std::size_t> shape) {
  const nb::capsule keeper(owner.release(),
                           [](void* own) noexcept { delete static_cast<Owner*>(own); });
  return nb::ndarray<nb::numpy, Cell>(cells, shape, keeper).cast();
}

template <class Cell>
nb::object array_of(std::vector<Cell> cells) {
  auto owner = std::make_unique<std::vector<Cell>>(std::move(cells));
  const std::span<Cell> all(*owner);
  return array_of(std::move(owner), all.data(), {all.size()});
}

nb::object array_of(Scores scores) {
  auto owner = std::make_unique<Scores>(std::move(scores));
  Scores& all = *owner;
  return array_of(std::move(owner), all.cells().data(), {all.rows(), all.columns()});
}

nb::bytes bytes_of(const std::string& bytes) { return nb::bytes(bytes.data(), bytes.size()); }
std::string_view view_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

/// The callable takes a list of strings, and returns a contiguous float32 array. Python's Model
/// keeps it alive, because the garbage collector could not see a reference that was held here.
Embedder::Function function_of(nb::handle callable) {
  return [callable](std::span<const std::string> texts) {
    const nb::gil_scoped_acquire acquired;
    const nb::object result = callable(std::vector(texts.begin(), texts.end()));
    const auto array = nb::cast<nb::ndarray<const float, nb::ndim<2>, nb::c_contig>>(result);
    Grid<float> vectors(array.shape(0), array.shape(1));
    std::copy_n(array.data(), array.size(), vectors.cells().begin());
    return vectors;
  };
}

/// Calibration may give the runner-up the best label's probability, but scikit-learn expects the
/// highest probability to be that of the label. The difference made here is one unit of rounding.
void break_tie(std::span<const double> scores, std::span<double> probabilities) {
  const auto best = std::ranges::max_element(scores) - scores.begin();
  const double below = std::nextafter(probabilities[best], 0.0);
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (scores[i] < scores[best]) probabilities[i] = std::min(probabilities[i], below);
  }
}

/// A model that any number of Python's threads may use at once.
class SharedModel {
 public:
  explicit SharedModel(std::shared_ptr<Model> model) : model_(std::move(model)) {}
  SharedModel(SharedModel&&) = default;

  const Model& model() const { return *model_; }

  std::optional<std::map<std::string, double>> thresholds() const {
    if (!model_->abstention().any()) return std::nullopt;
    std::map<std::string, double> by_category;
    for (std::uint32_t i = 0; i < model_->categories().size(); ++i)
      by_category[model_->categories()[i]] = model_->abstention().threshold(model_->decision(), i);
    return by_category;
  }

  nb::object scores(const nb::tuple& texts, nb::handle watcher) {
    Scores all;
    score(Texts(texts), watcher, [&](Scores scores) { all = std::move(scores); });
    return array_of(std::move(all));
  }

  nb::object probabilities(const nb::tuple& texts, nb::handle watcher) {
    Scores all;
    score(Texts(texts), watcher, [&](const Scores& scores) {
      all = Scores(scores.rows(), scores.columns());
      for (std::size_t row = 0; row < scores.rows(); ++row) {
        model_->decision().probabilities(scores, row, all[row]);
        break_tie(scores[row], all[row]);
      }
    });
    return array_of(std::move(all));
  }

  nb::list predict(const nb::tuple& texts, const StringMap& given, nb::handle watcher) {
    const auto options = given.empty() ? LabelOptions() : parse_options<LabelOptions>(given);
    std::vector<Prediction> predictions;
    score(Texts(texts), watcher, [&](const Scores& scores) {
      predictions = Labeller(*model_, options).label(scores);
      for (std::size_t row = 0; row < scores.rows(); ++row) {
        Prediction& labels = predictions[row];
        if (labels.guess || says_nothing(scores[row])) continue;
        labels.guess = labels.empty() ? model_->decision().verdicts(scores, row, 1)[0] : labels[0];
      }
    });
    const auto as_tuple = [](const Verdict& verdict) -> nb::object {
      return nb::make_tuple(verdict.category, verdict.score, verdict.probability);
    };
    nb::list rows;
    for (const Prediction& prediction : predictions) {
      nb::list labels;
      for (const Verdict& verdict : prediction) labels.append(as_tuple(verdict));
      const nb::object guess =
          prediction.guess ? as_tuple(*prediction.guess) : nb::object(nb::none());
      rows.append(nb::make_tuple(labels, guess));
    }
    return rows;
  }

  std::vector<Row> explain(const nb::tuple& one_text, const std::optional<std::string>& category,
                           std::size_t limit) const {
    const Texts texts(one_text);
    const nb::gil_scoped_release released;
    Vectorizer vectorizer(model_->vocabulary());
    std::vector<Row> rows;
    for (const Explained& explained :
         Explanation(*model_, vectorizer, texts.all.at(0)).summary(category, limit)) {
      for (const Cause& cause : explained.causes)
        rows.push_back(cause_row(explained.category, explained.score, cause));
    }
    return rows;
  }

 private:
  void score(const Texts& texts, nb::handle watcher, const std::function<void(Scores)>& take) {
    if (texts.length() == Length::lengthy)
      return watch(watcher, texts.length(), [&] { take(TextScorer(*model_).score(texts.all)); });
    // An encoder takes long enough that other threads should run meanwhile.
    const Length length = model_->meaning() ? Length::brief : texts.length();
    if (idle_.empty()) idle_.push_back(std::make_unique<TextScorer>(*model_));
    std::unique_ptr<TextScorer> scorer = std::move(idle_.back());
    idle_.pop_back();
    watch(watcher, length, [&] { take(scorer->score(texts.all)); });
    idle_.push_back(std::move(scorer));
  }

  std::shared_ptr<Model> model_;

  // A scorer remembers the words that it has seen. The GIL guards this list, because a mutex could
  // be left locked by a fork.
  std::vector<std::unique_ptr<TextScorer>> idle_;
};

/// `encoder` is None, a callable, or the name of an encoder, which may be downloaded.
SharedModel load_model(const nb::bytes& bytes, nb::handle encoder, nb::handle watcher) {
  if (encoder.is_none()) return SharedModel(model_from_bytes(view_of(bytes)));
  std::optional<Embedder> embedder;
  if (std::string name; nb::try_cast(encoder, name)) {
    watch(watcher, Length::lengthy,
          [&] { embedder.emplace(Encoder::open(name, {.download = true})); });
  } else {
    embedder.emplace(function_of(encoder));
  }
  return SharedModel(model_from_bytes(view_of(bytes), embedder));
}

/// `embed` is None or a callable.
SharedModel fit_model(const nb::tuple& given_texts, const LabelLists& labels,
                      const nb::tuple& given_unlabelled, const StringMap& given, nb::handle embed,
                      nb::handle watcher) {
  const Texts texts(given_texts);
  const Texts unlabelled(given_unlabelled);
  auto options = parse_options<FitOptions>(given);
  options.unlabelled = unlabelled.all;
  options.download = true;
  if (!embed.is_none()) options.embed = function_of(embed);
  std::shared_ptr<Model> model;
  watch(watcher, Length::lengthy, [&] { model = fit(texts.all, Labels::of(labels), options); });
  return SharedModel(std::move(model));
}

TermVectors fit_vectors(const nb::tuple& given_texts, const LabelLists& labels,
                        const StringMap& given, nb::handle watcher) {
  const Texts texts(given_texts);
  const auto options = parse_options<TermVectorOptions>(given);
  std::optional<TermVectors> vectors;
  watch(watcher, Length::lengthy,
        [&] { vectors.emplace(TermVectors::fit(texts.all, Labels::of(labels), options)); });
  return std::move(vectors).value();
}

/// The three arrays of a matrix in SciPy's CSR format.
nb::tuple transform(const TermVectors& vectors, const nb::tuple& given_texts, nb::handle watcher) {
  const Texts texts(given_texts);
  std::vector<float> values;
  std::vector<std::int32_t> columns;
  std::vector<std::int64_t> starts{0};
  watch(watcher, texts.length(), [&] {
    const SparseMatrix matrix = vectors.transform(texts.all);
    for (std::size_t row = 0; row < matrix.rows(); ++row) {
      for (const Entry entry : matrix[row]) {
        values.push_back(entry.value);
        columns.push_back(static_cast<std::int32_t>(entry.column));
      }
      starts.push_back(std::ssize(values));
    }
  });
  return nb::make_tuple(array_of(std::move(values)), array_of(std::move(columns)),
                        array_of(std::move(starts)));
}

Table table_of(std::vector<std::string> columns, std::vector<Row> rows) {
  Table table;
  table.columns = std::move(columns);
  table.rows = std::move(rows);
  return table;
}

template <auto Write>
std::string write_table(std::vector<std::string> columns, std::vector<Row> rows, int digits) {
  if (digits < 1 || digits > 17)
    fail("digits: expected a whole number from 1 to 17, found {}", digits);
  return Write(table_of(std::move(columns), std::move(rows)), digits);
}

std::string draw_table(std::vector<std::string> columns, std::vector<Row> rows,
                       const StringMap& figure) {
  return to_svg(table_of(std::move(columns), std::move(rows)), parse_options<Figure>(figure));
}

void raise_in_python(const std::exception_ptr& failure, void* /*payload*/) {
  const auto raise = [](std::string_view kind, std::string_view message) {
    const nb::object error =
        nb::module_::import_("fstore._errors")
            .attr("error_of")(kind,
                              bytes_of(std::string(message)).attr("decode")("utf-8", "replace"));
    PyErr_SetObject(error.type().ptr(), error.ptr());
  };
  try {
    std::rethrow_exception(failure);
  } catch (const OptionError& error) {
    raise("option", error.what());
  } catch (const Error& error) {
    raise("input", error.what());
  }
}

void define_module(nb::module_& module) {
  nb::register_exception_translator(raise_in_python);
  module.attr("cause_columns") = nb::cast(cause_columns);
  module.def("to_markdown", write_table<to_markdown>);
  module.def("to_latex", write_table<to_latex>);
  module.def("to_svg", draw_table);

  nb::class_<SharedModel>(module, "Model")
      .def_static("load", load_model, nb::arg(), nb::arg().none(), nb::arg())
      .def_static("fit", fit_model, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
                  nb::arg())
      .def("to_bytes", [](const SharedModel& self) { return bytes_of(to_bytes(self.model())); })
      .def("categories", [](const SharedModel& self) { return self.model().categories(); })
      .def("thresholds", &SharedModel::thresholds)
      .def("scores", &SharedModel::scores)
      .def("probabilities", &SharedModel::probabilities)
      .def("predict", &SharedModel::predict)
      .def("explain", &SharedModel::explain, nb::arg(), nb::arg().none(), nb::arg());

  nb::class_<TermVectors>(module, "TermVectors")
      .def_static("fit", fit_vectors)
      .def("__getstate__", [](const TermVectors& self) { return bytes_of(to_bytes(self.parts())); })
      .def("__setstate__",
           [](TermVectors& self, const nb::bytes& bytes) {
             new (&self) TermVectors(parts_from_bytes(view_of(bytes)));
           })
      .def("terms", &TermVectors::terms)
      .def("transform", transform);
}

}  // namespace

}  // namespace fstore::python

NB_MODULE(core, module) { fstore::python::define_module(module); }
