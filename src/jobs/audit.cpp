#include "jobs/audit.h"

#include "base/strings.h"
#include "jobs/evaluation.h"

namespace fstore {

namespace {

constexpr Flag kind{"kind", "labels|test-labels|copies|giveaways|next",
                    "What to look for; by default, each in turn"};
constexpr Flag limit{"limit", "N", "How many rows of each kind to list, or all", "10"};
constexpr Flag folds{"folds", "K", "labels: the folds of the cross-validation", "5"};
constexpr Flag similarity{"similarity", "X",
                          "copies: the least share of word pairs that two texts have in common",
                          "0.8"};
constexpr Flag model{option::model.name, "NAME",
                     "copies, next: the model to use; if there is none, one is fitted",
                     option::model.fallback};

constexpr std::size_t least_kept = 1000;

struct AuditKind {
  std::string_view name;
  Audit (*run)(Auditor&);
  std::string_view columns;  // of the view `audit`, that this kind fills
};

// In the order of the option's choices.
constexpr AuditKind kinds[] = {
    {"labels", audit_training_labels, "label, suggested, phrases"},
    {"test-labels", audit_test_labels, "label, suggested, phrases"},
    {"copies", audit_copies, "split, label, other_id"},
    {"giveaways", audit_giveaways, "label, phrases"},
    {"next", audit_unlabelled, "suggested"},
};

std::string passages_json(const std::vector<Passage>& passages) {
  std::vector<std::string> items;
  items.reserve(passages.size());
  for (const auto& [field, place] : passages) {
    items.push_back(
        fmt::format("[{},{},{}]", static_cast<int>(field), place.begin, place.end - place.begin));
  }
  return fmt::format("[{}]", join(items, ","));
}

void save_audit(Database db, std::string_view name, const Audit& audit) {
  db.run("DELETE FROM audit_runs WHERE kind = ?", name);
  db.run("INSERT INTO audit_runs SELECT ?, number, ?, ?, ?, ? FROM revision", name, audit.found,
         audit.summary, audit.micro_f1, audit.micro_f1_without_copies);
  Query insert = db.query("INSERT INTO audit_findings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
  std::size_t rank = 0;
  for (const AuditFinding& row : audit.findings) {
    insert
        .with(name, ++rank, row.score, row.document_id, row.other_id, row.finding, row.label,
              row.suggested, passages_json(row.passages))
        .run();
  }
}

void list_findings(Job& job, std::string_view columns, const std::vector<std::string>& names,
                   std::size_t most) {
  // Whoever opens a spreadsheet is about to read the documents and label them.
  const std::string_view text =
      job.rows.is_sheet()
          ? "title, text"
          : "substr(trim(replace(printf('%s %s', title, text), char(10), ' ')), 1, 80) AS text";
  job.db()
      .query(fmt::format("SELECT kind, rank, score, document_id, key AS id, finding, {}, {} "
                         "FROM audit WHERE instr(?1, ' ' || kind || ' ') AND rank <= ?2 "
                         "ORDER BY instr(?1, ' ' || kind || ' '), rank",
                         columns, text),
             fmt::format(" {} ", join(names, " ")), most)
      .send_to(job.rows);
}

void audit(Job& job) {
  constexpr std::int64_t all = 2'000'000'000;
  const std::size_t most =
      job.options.text(limit) == "all" ? all : job.options.integer(limit, 0, all);
  // A wrong option is an error, even where a kind that fails is only skipped.
  Auditor auditor{job, std::max(most, least_kept),
                  static_cast<std::size_t>(job.options.integer(folds, 2, 100)),
                  job.options.number(similarity, 0.3, 1), seed_of(job.options)};
  if (job.options.has(model)) job.session().model(job.options.text(model));

  const bool one_kind = job.options.has(kind);
  const auto chosen = one_kind ? std::span(kinds).subspan(job.options.choice(kind), 1) : kinds;
  std::vector<std::string> names;
  std::vector<Audit> audits;
  for (const AuditKind& each : chosen) {
    names.emplace_back(each.name);
    try {
      audits.push_back(each.run(auditor));
    } catch (const SqlError&) {
      throw;
    } catch (const Error& error) {
      if (one_kind) throw;
      audits.push_back({.summary = fmt::format("skipped: {}", error.what())});
    }
    job.note(fmt::format("{}: {}", each.name, audits.back().summary));
  }

  if (!job.store.try_writing()) {
    job.note("the store cannot be written just now, so it will not keep these findings");
    job.store.work_on_copy();
  }
  for (std::size_t i = 0; i < names.size(); ++i) save_audit(job.db(), names[i], audits[i]);
  job.store.commit();
  list_findings(job, one_kind ? chosen[0].columns : "label, suggested, other_id, phrases", names,
                most);
}

}  // namespace

Verb audit_verb() {
  return {"audit",
          "Find doubtful labels, copies, terms that give a label away, and what to label next",
          "fstore audit news.db --kind labels --limit 50",
          {},
          {kind, limit, folds, similarity, model, option::seed},
          audit};
}

}  // namespace fstore
