// Functions that turn texts into terms, and find terms in texts.

#include <map>

#include "sql/functions.h"
#include "sql/table_function.h"
#include "store/format.h"
#include "store/text_batch.h"
#include "store/wordings.h"
#include "text/analyzer.h"
#include "text/sentences.h"

namespace fstore {

namespace {

/// Caches the last analyzer, whose word cache makes a join over many texts fast.
class Analyzers {
 public:
  Analyzer& get(const Analysis& analysis) {
    if (!analyzer_ || analysis != analysis_ || analyzer_->overgrown()) {
      analyzer_ = std::make_unique<Analyzer>(analysis);
      analysis_ = analysis;
    }
    return *analyzer_;
  }

 private:
  Analysis analysis_;
  std::unique_ptr<Analyzer> analyzer_;
};

std::vector<Row> count_terms(Analyzer& analyzer, const Analysis& analysis, std::string_view text,
                             Lengths lengths) {
  std::vector<StemId> stems;
  analyzer.analyse(text, stems);
  Interner terms;
  std::vector<Row> rows;
  for (std::int64_t length = lengths.shortest; std::cmp_less_equal(length, lengths.longest);
       ++length) {
    for (std::size_t at = 0; at + length <= stems.size(); ++at) {
      std::vector<std::string_view> words(length);
      for (std::int64_t i = 0; i < length; ++i) words[i] = analyzer.stems()[stems[at + i]];
      std::string term = write_term(std::move(words), analysis.sorted);
      const std::uint32_t number = terms.add(term);
      if (number == rows.size()) rows.push_back({std::move(term), length, std::int64_t{0}});
      ++std::get<std::int64_t>(rows[number][2]);
    }
  }
  return rows;
}

/// Calls `describe(document id, field, positions, rows)` for each field that holds the term.
template <class Describe>
std::unique_ptr<Cursor> each_sighting(Session& session, const Analysis& analysis,
                                      std::string_view term, Describe describe) {
  const std::shared_ptr<Dataset> all = session.stored_documents();
  const std::vector<StemId> ngram = all->stems_of(analysis, term);
  return batches_of_rows(
      [all, ngram, describe, &corpus = all->corpus(analysis),
       unread = all->candidate_rows(analysis, ngram)](std::vector<Row>& rows) mutable {
        if (unread.empty()) return false;
        for (const Field field : each_field(Fields::both)) {
          const auto positions = corpus.positions(unread[0], field, ngram);
          if (!positions.empty()) describe(all->ids[unread[0]], field, positions, rows);
        }
        unread = unread.subspan(1);
        return true;
      });
}

std::size_t documents_with(Dataset& all, const Analysis& analysis, std::string_view term) {
  const std::vector<StemId> ngram = all.stems_of(analysis, term);
  const Corpus& corpus = all.corpus(analysis);
  return std::ranges::count_if(all.candidate_rows(analysis, ngram), [&](std::uint32_t row) {
    return std::ranges::any_of(each_field(Fields::both), [&](Field field) {
      return !corpus.positions(row, field, ngram).empty();
    });
  });
}

/// Stemming a stem may shorten it again, so use the form, typed or stemmed, in more documents.
std::string term_for(Session& session, const Analysis& analysis, Analyzer& analyzer,
                     std::string_view phrase) {
  std::vector<std::string_view> stems;
  for (const Token& token : analyzer.locate(phrase)) stems.push_back(analyzer.stems()[token.stem]);
  const std::string stemmed = write_term(std::move(stems), analysis.sorted);
  const std::string as_typed = write_term(split(phrase, " "), analysis.sorted);
  const auto count = [&](std::string_view term) {
    return documents_with(*session.stored_documents(), analysis, term);
  };
  return stemmed == as_typed || count(stemmed) >= count(as_typed) ? stemmed : as_typed;
}

std::string field_name(Field field) { return std::string(name_of(static_cast<Fields>(field))); }

std::unique_ptr<Cursor> open_kwic(Session& session, const Arguments& arguments) {
  const Analysis analysis = session.analysis(arguments.text_or(1, "default")).analysis;
  const std::size_t length = term_length(arguments.text(0));
  const auto describe = [db = session.db(), length, reach = arguments.whole_or(2, 200),
                         analyzer = std::make_shared<Analyzer>(analysis),
                         sentences = std::make_shared<SentenceFinder>()](
                            std::int64_t id, Field field, const Indices& positions,
                            std::vector<Row>& rows) {
    const TextBatch batch = read_document(db, id);
    const std::string_view text = batch.texts()[0][field];
    const std::vector<Token> tokens = analyzer->locate(text);
    for (const std::uint32_t at : positions) {
      if (at + length > tokens.size()) damaged_document(id);
      InContext found =
          sentences->around(text, span_of(std::span(tokens).subspan(at, length)), reach);
      rows.push_back({id, field_name(field), found.before, found.wording, found.after});
    }
  };
  return each_sighting(session, analysis, arguments.text(0), describe);
}

}  // namespace

void define_text_functions(Registry& registry) {
  const auto session = registry.session();

  const auto analyzers = std::make_shared<Analyzers>();
  registry.scalar({"fs_term", {"phrase", "analysis"}, 1, Purity::reads_store}, [session, analyzers](
                                                                                   Call& call) {
    const Analysis analysis = session->analysis(call.text_or(1, "default")).analysis;
    const std::string term = term_for(*session, analysis, analyzers->get(analysis), call.text(0));
    return term.empty() ? Value() : term;
  });

  auto stemmers = std::make_shared<std::map<std::string, Stemmer>>();
  registry.scalar({"fs_stem", {"word", "algorithm"}, 1}, [stemmers](Call& call) {
    const std::string algorithm(call.text_or(1, "english"));
    Stemmer& stemmer = stemmers->try_emplace(algorithm, algorithm).first->second;
    return std::string(stemmer.stem(fold_word(call.text(0), casing_of(algorithm))));
  });

  registry.scalar({"fs_wording", {"term", "analysis"}, 1, Purity::reads_store},
                  [session, wordings = std::make_shared<std::optional<Wordings>>()](Call& call) {
                    const Analysis analysis =
                        session->analysis(call.text_or(1, "default")).analysis;
                    const std::string term(call.text(0));
                    if (!*wordings || !(*wordings)->is_for(*session, analysis))
                      wordings->emplace(*session, analysis);
                    const std::string wording = (*wordings)->commonest({&term, 1})[0];
                    return wording.empty() ? Value() : wording;
                  });

  registry.table(
      {{"fs_terms", {"text", "analysis"}, 1},
       {"term", "length", "count"},
       [session, analyzers](const Arguments& arguments, const Wanted& wanted) {
         // Outside a store, `default` is the analysis that a new store would get.
         const Analysis analysis = arguments.given(1) || is_store(session->db())
                                       ? session->analysis(arguments.text_or(1, "default")).analysis
                                       : Analysis();
         return rows_cursor(count_terms(analyzers->get(analysis), analysis, arguments.text(0),
                                        wanted.among({1, analysis.ngrams})));
       }});

  registry.table(
      {{"fs_occurrences", {"term", "analysis"}, 1},
       {"document_id", "field", "count"},
       [session](const Arguments& arguments, const Wanted&) {
         return each_sighting(
             *session, session->analysis(arguments.text_or(1, "default")).analysis,
             arguments.text(0),
             [](std::int64_t id, Field field, const Indices& positions, std::vector<Row>& rows) {
               rows.push_back({id, field_name(field), std::ssize(positions)});
             });
       }});

  registry.table({{"fs_kwic", {"term", "analysis", "reach"}, 1},
                  {"document_id", "field", "before", "wording", "after"},
                  [session](const Arguments& arguments, const Wanted&) {
                    return open_kwic(*session, arguments);
                  }});
}

}  // namespace fstore
