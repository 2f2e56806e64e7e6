#include "read/columns.h"

#include <algorithm>
#include <array>
#include <functional>

#include "base/numbers.h"
#include "base/strings.h"
#include "read/names.h"

namespace fstore::reading {

namespace {

using Choice = std::vector<Column>;
using Test = std::function<bool(const Column&)>;

/// Longer cells are not treated as names, which avoids case-folding whole documents.
constexpr std::size_t max_name_bytes = 200;

std::string normal(std::string_view name) {
  return name.size() <= max_name_bytes ? normal_name(name) : "";
}

struct Role {
  std::string_view option;
  std::string Settings::*given;
  Choice Columns::*found;
  std::string_view plain_names;  // these take priority over `other_names`
  std::string_view other_names;

  bool goes_by(std::string_view name) const {
    return is_one_of(normal(name), plain_names) || is_one_of(normal(name), other_names);
  }

  /// Whether any word of the name suggests this role, as in `airline_sentiment` or `data.text`.
  bool is_hinted_by(std::string_view name) const {
    return std::ranges::any_of(words_of(name, "."), [&](auto& word) { return goes_by(word); });
  }
};

constexpr std::array<Role, 5> roles{{
    {"text", &Settings::text, &Columns::text, "text texts",
     "body content contents message review sentence document abstract description comment tweet "
     "utterance question query article post sms feedback review_text comment_text message_text "
     "tweet_text full_text"},
    {"label", &Settings::label, &Columns::label, "label labels",
     "category categories class classes topic topics tag tags intent sentiment target cats accept "
     "annotations.result.value.choices"},
    {"title", &Settings::title, &Columns::title, "title", "headline subject"},
    {"id", &Settings::id, &Columns::id, "id", "key doc_id docid document_id"},
    {"split-column", &Settings::split_column, &Columns::split, "split", ""},
}};
constexpr const Role& text_role = roles[0];
constexpr const Role& label_role = roles[1];
constexpr const Role& id_role = roles[3];

bool is_categorical(const Column& column) {
  return column.holds == Holds::flags || column.holds == Holds::categories;
}

/// Years and user ids repeat like categories, so only the column's name can tell them apart.
bool is_named_as_id_or_date(const Column& column) {
  return column.name.empty() || std::ranges::any_of(words_of(column.name, ".:"), [](auto& word) {
           return is_one_of(word, "id idx index unnamed date time timestamp year month day");
         });
}

class Finder {
 public:
  Finder(const Cells& names, std::span<const Row> sample, bool whole, const Sink& sink)
      : all_(profile(names, sample)),
        width_(names.size()),
        sample_(sample),
        whole_(whole),
        sink_(sink),
        settings_(sink.settings) {}

  Columns find() {
    for (const Role& role : roles) found_.*role.found = given(role);
    for (const Role& role : roles) settle(role, known(role));
    for (const Role& role : std::span(roles).subspan(2)) settle(role, usual(role, {}));
    found_.verdict = where([&](const Column& column) {
      return column.name == "answer" && is_free(column) &&
             std::ranges::all_of(sample_, [&](const Row& row) {
               return is_one_of(column.value_in(row), "accept reject ignore");
             });
    });
    choose_text();
    choose_label();
    if (found_.text.empty() && !may_lack_columns()) refuse_textless();
    for (std::size_t i = 0; i < width_; ++i) {
      if (is_free(all_[i])) found_.others.push_back(i);
    }
    for (const Role& role : roles) record_name(role);
    return found_;
  }

 private:
  [[noreturn]] void refuse(const std::string& problem, StringMap remedy = {}) const {
    Cells shown;
    for (std::size_t i = 0; i < width_; ++i) {
      const bool by_value = all_[i].name == column_name(i) && !sample_.empty();
      shown.push_back(
          fmt::format("{} \"{}\"", i + 1, excerpt(by_value ? sample_[0].cell(i) : all_[i].name)));
    }
    throw Doubt(
        fmt::format("{}: the columns are {}; {}", sink_.name(), some_of(shown, 30), problem),
        std::move(remedy));
  }

  void refuse_textless() const {
    const Choice left = where([&](const Column& column) {
      return is_free(column) && column.path.empty() &&
             column.containers + column.numeric < column.filled;
    });
    if (!found_.id.empty() && std::ranges::all_of(left, is_categorical)) {
      refuse(
          "found ids and no text; such a file is for ingest --update, which gives its values to "
          "stored documents");
    }
    if (settings_.updating)
      refuse("cannot tell which is the id or the text; name one with --id or --text");
    if (left.size() != 1) refuse("cannot tell which is the text; name it with --text");
    refuse("cannot tell which is the text", {{"text", value_for(left)}});
  }

  bool may_lack_columns() const { return settings_.updating && !found_.id.empty(); }

  bool is_open(const Role& role) const {
    return (settings_.*role.given).empty() && (found_.*role.found).empty();
  }

  bool is_free(const Column& column) const {
    return std::ranges::none_of(roles, [&](const Role& role) {
      return std::ranges::any_of(found_.*role.found, [&](const Column& taken) {
        return taken.position == column.position &&
               (taken.path.empty() || taken.path == column.path);
      });
    });
  }

  Choice where(const Test& test) const {
    Choice passing;
    std::ranges::copy_if(all_, std::back_inserter(passing), test);
    return passing;
  }

  /// The option value that selects these columns. Uses a number where a name would be ambiguous.
  std::string value_for(std::span<const Column> columns) const {
    Cells words;
    for (const Column& column : columns) {
      const bool usable = named(column.name).size() == 1 && !is_whole_number(column.name) &&
                          column.name != column_name(column.position) &&
                          !normal(column.name).empty() &&
                          (columns.size() == 1 || column.name.find(',') == std::string::npos);
      words.push_back(usable ? column.name : std::to_string(column.position + 1));
    }
    return join(words, ",");
  }

  /// Fills an unassigned role if there is exactly one candidate. Never guesses among several.
  void settle(const Role& role, const std::vector<Choice>& candidates) {
    if (!is_open(role) || candidates.empty()) return;
    if (candidates.size() == 1) {
      found_.*role.found = candidates[0];
    } else if (!settings_.predicting || &role != &label_role) {
      Cells options;
      for (const Choice& choice : candidates)
        options.push_back(fmt::format("--{} {}", role.option, shell_word(value_for(choice))));
      refuse(fmt::format("several could be the {}; pass one of {}", role.option, some_of(options)));
    }
  }

  /// Makes a one-column candidate of each unassigned column that passes the test.
  std::vector<Choice> each(const Test& test) const {
    std::vector<Choice> candidates;
    for (const Column& column : all_) {
      if (is_free(column) && test(column)) candidates.push_back({column});
    }
    return candidates;
  }

  Choice named(std::string_view name) const {
    Choice exact = where([&](const Column& column) { return column.name == name; });
    if (!exact.empty() || normal(name).empty()) return exact;
    return where([&](const Column& column) { return normal(column.name) == normal(name); });
  }

  /// Resolves a list of names or numbers. Returns none unless each matches exactly one column.
  Choice listed(const std::string& value, bool by_number) const {
    Choice columns;
    for (const std::string_view name :
         named(value).empty() ? split(value, ",") : std::vector<std::string_view>{value}) {
      const std::size_t number = by_number ? number_in<std::size_t>(trim(name)).value_or(0) : 0;
      const Choice one = number >= 1 && number <= width_ ? Choice{all_[number - 1]} : named(name);
      if (one.size() != 1) return {};
      columns.push_back(one[0]);
    }
    return columns;
  }

  /// A test file beside a training file often has its labels left out.
  bool may_lack_labels() const {
    return sink_.named_split == "test" && !settings_.training_label.empty();
  }

  Choice given(const Role& role) const {
    const std::string& value = settings_.*role.given;
    if (value.empty() || (value == "none" && named(value).empty())) return {};
    Choice columns = listed(value, true);
    const bool takes_several = &role == &text_role || &role == &label_role;
    if (columns.empty() ? &role == &label_role && may_lack_labels()
                        : columns.size() == 1 || takes_several)
      return columns;
    refuse(fmt::format("--{} {} names {} column", role.option, value,
                       columns.empty() && named(value).empty() ? "no" : "more than one"));
  }

  std::vector<Choice> known(const Role& role) const {
    ColumnNames names = settings_.known_columns;
    if (!sink_.named_split.empty()) names.push_back({"label", settings_.training_label});
    for (auto name = names.rbegin(); name != names.rend(); ++name) {
      if (name->option != role.option || name->value.empty()) continue;
      const Choice columns = listed(name->value, false);
      if (!columns.empty() && std::ranges::all_of(columns, [&](auto& one) { return is_free(one); }))
        return {columns};
    }
    return {};
  }

  /// The columns with one of the role's `plain_names`, or else with `other_names` that pass `fits`.
  std::vector<Choice> usual(const Role& role, const Test& fits) const {
    auto plain =
        each([&](auto& column) { return is_one_of(normal(column.name), role.plain_names); });
    if (!plain.empty()) return plain;
    return each([&](auto& column) { return role.goes_by(column.name) && (!fits || fits(column)); });
  }

  void choose_text() {
    const auto is_words = [](const Column& column) {
      return column.holds == Holds::words &&
             !is_one_of(normal(column.name), label_role.plain_names);
    };
    std::size_t most_bytes = 0;
    for (const Choice& choice : each(is_words)) most_bytes = std::max(most_bytes, choice[0].bytes);
    // A column of codes is not chosen as the text by its name alone if another column holds words.
    auto by_name = usual(text_role, [&](auto& column) {
      return most_bytes == 0 || is_words(column) || 3 * column.bytes > most_bytes ||
             column.filled == 0;
    });
    std::erase_if(by_name, [&](const Choice& choice) {
      const Column& column = choice[0];
      return column.filled > 0 && (column.containers == column.filled ||
                                   (column.numeric == column.filled && most_bytes > 0));
    });
    settle(text_role, by_name);
    if (may_lack_columns()) return;
    const auto is_long = [&](auto& column) {
      return is_words(column) && 3 * column.bytes > most_bytes;
    };
    settle(text_role, each([&](auto& column) {
             return is_long(column) && text_role.is_hinted_by(column.name);
           }));
    settle(text_role,
           each([&](auto& column) { return is_long(column) && !label_role.goes_by(column.name); }));
    if (is_open(text_role) && settings_.title.empty()) std::swap(found_.text, found_.title);
    if (width_ == 1 && all_[0].name == column_name(0)) settle(text_role, {{all_[0]}});
  }

  void choose_label() {
    settle(label_role, usual(label_role, [&](const Column& column) {
             const bool unique = column.distinct == column.filled && column.filled >= 20;
             return column.holds != Holds::dates &&
                    (is_categorical(column) || (!unique && column.holds != Holds::nested));
           }));
    if (settings_.predicting) return;
    const Choice& label = found_.label;
    if (label.size() == 1 && label[0].holds == Holds::scores) {
      refuse(
          fmt::format("the values of \"{}\" look like scores, not categories; round them to a few "
                      "classes, or pass another --label",
                      excerpt(label[0].name)));
    }
    if (!is_open(label_role) || found_.text.empty() || may_lack_columns() || may_lack_labels())
      return;

    // In a sorted file, the first rows may all have one label.
    const auto fits = [&](const Column& column) {
      return is_categorical(column) && (column.distinct > 1 || !whole_ || column.flags > 0) &&
             (column.path.empty() || !is_categorical(all_[column.position])) &&
             (found_.verdict.empty() || column.name != "answer");
    };
    auto candidates =
        each([&](auto& column) { return fits(column) && !is_named_as_id_or_date(column); });
    const auto hinted = each([&](auto& column) {
      return fits(column) && column.path.empty() && label_role.is_hinted_by(column.name);
    });
    Choice flags;
    for (const Choice& choice : candidates) {
      if (choice[0].holds == Holds::flags) flags.push_back(choice[0]);
    }
    if (flags.size() > 1 && all_[0].name != column_name(0)) {
      if (flags.size() == candidates.size())
        refuse("several say yes or no, and each may be a category", {{"label", value_for(flags)}});
      std::erase_if(candidates, [](auto& choice) { return choice[0].holds == Holds::flags; });
      candidates.push_back(flags);
    }
    // A column that is blank so far may be the label, so no other is taken in its place.
    const auto blank = each([&](auto& column) {
      return !whole_ && !candidates.empty() && column.filled == 0 &&
             !is_named_as_id_or_date(column);
    });
    candidates.insert(candidates.end(), blank.begin(), blank.end());
    settle(label_role, hinted);
    settle(label_role, candidates);
    if (is_open(label_role))
      refuse(
          "cannot tell which is the label; name it with --label, or pass --label none if there is "
          "none");
  }

  /// A label or an id is remembered only if the user named it. The exception is `document_id` as
  /// the id of new texts, because that name otherwise means the store's own numbers.
  void record_name(const Role& role) {
    const Choice& columns = found_.*role.found;
    if (columns.empty()) return;
    Cells names;
    for (const Column& column : columns) names.push_back(column.name);
    const ColumnName name{std::string(role.option), join(names, ",")};
    found_.names.push_back({name.option, value_for(columns)});
    if (&role == &label_role && sink_.named_split == "train") settings_.training_label = name.value;
    const bool is_text = role.found == &Columns::text || role.found == &Columns::title;
    const bool is_batch_name =
        &role == &id_role && !found_.text.empty() && normal(name.value) == normal("document_id");
    if (settings_.read_columns == nullptr || role.found == &Columns::split ||
        (!is_text && !is_batch_name && (settings_.*role.given).empty()) ||
        normal(names[0]).empty() || names[0] == column_name(columns[0].position))
      return;
    std::erase(*settings_.read_columns, name);
    settings_.read_columns->push_back(name);
  }

  std::vector<Column> all_;
  std::size_t width_;
  std::span<const Row> sample_;
  bool whole_;
  const Sink& sink_;
  const Settings& settings_;
  Columns found_;
};

/// Whether the name matches the role's option, a remembered column or a conventional name.
bool is_called(const Role& role, std::string_view name, const Settings& settings) {
  const auto starts = [&](std::string_view value) {
    return normal(name) == normal(value) || normal(name) == normal(split(value, ",")[0]);
  };
  const std::string& given = settings.*role.given;
  if (!given.empty() && !is_whole_number(split(given, ",")[0])) return starts(given);
  return role.goes_by(name) || std::ranges::any_of(settings.known_columns, [&](auto& known) {
           return known.option == role.option && starts(known.value);
         });
}

}  // namespace

std::size_t filled(const Cells& cells) {
  return std::ranges::count_if(cells, [](const std::string& cell) { return !trim(cell).empty(); });
}

bool names_text(const Cells& cells, const Settings& settings) {
  return std::ranges::any_of(cells,
                             [&](auto& cell) { return is_called(text_role, cell, settings); });
}

std::size_t usual_names(const Cells& cells) {
  return std::ranges::count_if(cells, [](const std::string& name) {
    return std::ranges::any_of(roles, [&](const Role& role) { return role.goes_by(name); });
  });
}

bool may_be_id(const std::string& name, std::size_t position, const Settings& settings) {
  return is_called(id_role, name, settings) || settings.id == std::to_string(position + 1);
}

Columns find_columns(const Cells& names, std::span<const Row> sample, bool whole,
                     const Sink& sink) {
  return Finder(names, sample, whole, sink).find();
}

}  // namespace fstore::reading
