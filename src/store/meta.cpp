#include "store/meta.h"

#include <algorithm>
#include <utility>

#include "base/json.h"
#include "base/json_value.h"
#include "base/strings.h"
#include "store/documents.h"
#include "store/jsonb.h"

namespace fstore {

namespace {

/// The name and value are raw JSON text, because a JSON library would reformat numbers.
struct Member {
  std::string name;
  std::string value;
};

using Members = std::vector<Member>;

bool is_object(std::string_view json) {
  return trim(json).starts_with('{') && nlohmann::json::accept(json);
}

/// `object` must be valid JSON.
Members members_of(std::string_view object) {
  Members members;
  std::size_t start = 0;
  std::size_t colon = 0;
  int depth = 0;
  for (std::size_t at = 0; at < object.size(); ++at) {
    const char byte = object[at];
    if (byte == '"') {
      while (++at < object.size() && object[at] != '"') at += object[at] == '\\' ? 1 : 0;
    } else if (byte == '{' || byte == '[') {
      if (++depth == 1) start = at + 1;
    } else if (byte == ':' && depth == 1) {
      colon = at;
    } else if ((byte == ',' && depth == 1) || ((byte == '}' || byte == ']') && --depth == 0)) {
      if (colon < start) continue;  // the object is empty
      std::string name(trim(object.substr(start, colon - start)));
      if (name.find("\\u") != name.npos && nlohmann::json::accept(name))
        name = dump(nlohmann::json::parse(name));
      members.push_back(
          {std::move(name), std::string(trim(object.substr(colon + 1, at - colon - 1)))});
      start = at + 1;
    }
  }
  return members;
}

std::string object_of(const Members& members) {
  std::string object = "{";
  for (const auto& [name, value] : members) {
    if (object.size() > 1) object += ',';
    ((object += name) += ':') += value;
  }
  return object += '}';
}

/// Whether a cell is a number in JSON syntax, which excludes 007 and +4420. Ids too long for a
/// double to hold exactly, and codes such as 12E3, are excluded too.
bool spells_number(std::string_view cell) {
  constexpr std::size_t exact_digits = 15;
  const auto skip = [&](std::string_view any_of) {
    const bool found = !cell.empty() && any_of.find(cell[0]) != any_of.npos;
    if (found) cell.remove_prefix(1);
    return found;
  };
  const auto digits = [&] {
    const std::size_t count = std::min(cell.find_first_not_of("0123456789"), cell.size());
    cell.remove_prefix(count);
    return count;
  };
  skip("-");
  const bool from_zero = cell.starts_with('0');
  const std::size_t whole = digits();
  if (whole == 0 || whole > exact_digits || (from_zero && whole > 1)) return false;
  const bool has_fraction = skip(".");
  if (has_fraction && digits() == 0) return false;
  if (!skip("eE")) return cell.empty();
  const bool has_sign = skip("+-");
  const std::size_t exponent = digits();
  return (has_fraction || has_sign) && exponent >= 1 && exponent <= 2 && cell.empty();
}

enum class Kind : std::uint8_t { number, missing, doubtful_mark, code, text, other };

std::string_view without_quotes(std::string_view value) {
  return value.starts_with('"') ? trim(value.substr(1, value.size() - 2)) : value;
}

Kind kind_of(std::string_view value) {
  if (value == "null") return Kind::missing;
  if (!value.starts_with('"')) return value.find_first_of("tf[{") == 0 ? Kind::other : Kind::number;
  const std::string_view cell = without_quotes(value);
  if (spells_number(cell)) return Kind::number;
  if (cell.size() > 1 && cell.find_first_not_of("0123456789+E") == cell.npos) return Kind::code;
  if (cell.size() > 7) return Kind::text;
  if (is_one_of(cell, R"(N/A n/a #N/A <NA> NULL NaN nan \\N)")) return Kind::missing;
  // NA is also Namibia, and None may be an answer.
  return cell.empty() || is_one_of(cell, "NA na None none null - -- ? . #DIV/0! #VALUE! #NUM!")
             ? Kind::doubtful_mark
             : Kind::text;
}

bool is_blank(std::string_view value) { return value == "null" || without_quotes(value).empty(); }

/// Merges `given` into `stored`, recursing into nested objects.
std::string lay_over(std::string_view stored, const Members& given) {
  Members all = members_of(stored);
  bool changed = false;
  for (const Member& member : given) {
    if (is_blank(member.value)) continue;
    auto known = std::ranges::find(all, member.name, &Member::name);
    if (known == all.end()) known = all.insert(known, {member.name, ""});
    const bool nested = known->value.starts_with('{') && member.value.starts_with('{');
    std::string value = nested ? lay_over(known->value, members_of(member.value)) : member.value;
    changed = changed || value != known->value;
    known->value = std::move(value);
  }
  return changed ? object_of(all) : std::string(stored);
}

/// Replaces `meta` with `change(id, object)` in every document whose id is `from_id` or higher.
template <class Change>
void change_objects(Connection& db, std::int64_t from_id, Change change) {
  Statement read = db.query("SELECT meta FROM documents WHERE id = ?");
  Statement write = db.query("UPDATE documents SET meta = ? WHERE id = ?");
  for (const std::int64_t id :
       ids_from(db.query("SELECT id FROM documents WHERE id >= ? AND meta NOT NULL", from_id))) {
    if (!read.with(id).next()) continue;
    const std::string before(read.text(0));
    read.reset();
    if (!is_object(before)) continue;
    if (const std::string after = change(id, before); after != before) write.with(after, id).run();
  }
}

}  // namespace

MetaTypes::MetaTypes(Connection& db) : db_(db) {
  for (Statement all = db.query("SELECT name, type FROM meta_columns"); all.next();) {
    const Type type = all.text(1) == "number" ? Type::number
                      : all.text(1) == "text" ? Type::text
                                              : Type::unknown;
    columns_[json_quote(all.text(0))] = {type, type, type == Type::number, type == Type::unknown};
  }
}

MetaTypes::Column& MetaTypes::column(std::string_view name) {
  const auto known = columns_.find(name);
  return known != columns_.end() ? known->second : columns_[std::string(name)];
}

void MetaTypes::learn(Column& column, std::string_view value) {
  if (column.type == Type::text) return;
  const Kind kind = kind_of(value);
  if (kind == Kind::code) column.type = Type::text;
  if (kind == Kind::text) ++column.words;
  if (kind == Kind::doubtful_mark) column.has_doubtful_mark = true;
  if (kind == Kind::number) {
    column.type = Type::number;
    column.written_as_number = true;
    ++column.numbers;
  }
}

std::string MetaTypes::spell(Type type, std::string_view value) {
  const Kind kind = kind_of(value);
  if (kind == Kind::missing || (kind == Kind::doubtful_mark && type == Type::number)) return "null";
  if (kind == Kind::number && type == Type::number) return std::string(without_quotes(value));
  return kind == Kind::number && !value.starts_with('"') ? json_quote(value) : std::string(value);
}

std::string MetaTypes::typed(std::int64_t id, std::string_view given) {
  if (given.empty()) return "";
  first_id_ = std::min(first_id_, id);
  Members members = members_of(given);
  for (auto& [name, value] : members) {
    Column& own = column(name);
    learn(own, value);
    // A later row may show that the column is text, so markers such as NA are left for `finish`.
    if (kind_of(value) != Kind::doubtful_mark) value = spell(own.type, value);
  }
  return object_of(members);
}

std::string MetaTypes::merged(std::int64_t id, std::string_view stored, std::string_view given) {
  Members members = members_of(typed(id, given));
  std::erase_if(members, [&](const Member& member) {
    return is_blank(spell(column(member.name).type, member.value));
  });
  if (members.empty()) return std::string(stored);
  return lay_over(is_object(stored) ? stored : "{}", members);
}

void MetaTypes::rewrite(const std::set<std::string_view>& names, std::int64_t from_id) {
  change_objects(db_, from_id, [&](std::int64_t, const std::string& object) {
    Members members = members_of(object);
    bool changed = false;
    for (auto& [name, value] : members) {
      if (!names.contains(name)) continue;
      const std::string before = std::exchange(value, spell(column(name).type, value));
      changed = changed || before != value;
    }
    return changed ? object_of(members) : object;
  });
}

std::vector<std::string> MetaTypes::finish() {
  std::set<std::string_view> outdated;
  std::vector<std::string> now_text;
  bool in_older_documents = false;
  Statement is_known = db_.query("SELECT 1 FROM meta_columns WHERE name = ? ->> '$'");
  Statement save = db_.query("REPLACE INTO meta_columns VALUES (? ->> '$', ?)");
  for (auto& [name, column] : columns_) {
    if (column.stored == Type::unknown && column.words != 0 && column.words >= column.numbers)
      column.type = Type::text;
    const bool is_number = column.type == Type::number;
    const bool rewrites = is_number ? column.has_doubtful_mark : column.written_as_number;
    if (rewrites) outdated.insert(name);
    const bool known = is_known.with(name).next();
    is_known.reset();
    if (known && column.type == column.stored) continue;
    in_older_documents = in_older_documents || (known && rewrites);
    if (column.stored == Type::number) now_text.push_back(name);
    save.with(name, is_number ? "number" : column.type == Type::text ? "text" : "unknown").run();
  }
  if (!outdated.empty()) rewrite(outdated, in_older_documents ? INT64_MIN : first_id_);
  // Log the edits, since a view or a slice may read `meta` and the triggers may be off.
  if (in_older_documents)
    db_.run("INSERT INTO edits (document_id, changed) SELECT id, 'meta' FROM documents");
  return now_text;
}

void decode_binary_meta(Connection& db, std::string_view condition) {
  for (const std::int64_t id : ids_from(db.query(fmt::format(
           "SELECT id FROM documents WHERE ({}) AND typeof(meta) = 'blob'", condition)))) {
    const std::string bytes = db.text("SELECT meta FROM documents WHERE id = ?", id).value_or("");
    const auto json = is_object(bytes) ? std::optional(bytes) : jsonb_to_json(bytes);
    if (json) db.run("UPDATE documents SET meta = ?1 WHERE id = ?2 AND json_valid(?1)", json, id);
  }
}

void type_stored_meta(Connection& db) {
  decode_binary_meta(db, "1");
  MetaTypes types(db);
  change_objects(db, INT64_MIN, [&](std::int64_t id, const std::string& object) {
    return types.typed(id, object);
  });
  types.finish();
}

std::string meta_as_json(std::string_view meta) {
  if (!nlohmann::json::accept(meta)) return json_quote(meta);
  std::string line(trim(meta));
  // Valid JSON has line breaks only between its values.
  std::erase_if(line, [](char byte) { return byte == '\n' || byte == '\r'; });
  return line;
}

}  // namespace fstore
