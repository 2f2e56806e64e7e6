#include "render/svg.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "base/strings.h"
#include "render/axis.h"
#include "render/cells.h"
#include "text/unicode.h"

namespace fstore {

namespace {

constexpr std::array series_colours{"#2f6fb0", "#e07b39", "#2a9d78", "#b5509c",
                                    "#c9a227", "#56b4e9", "#7b8794", "#c0392b"};
constexpr std::array series_dashes{"none", "7 3", "2 3", "9 3 2 3", "12 4"};
constexpr const char* ink = "#1f2933";
constexpr double page_width = 640;
constexpr double line_height = 18;
constexpr double letter_width = 7;  // an estimate, since the reader's font is not known

std::string xml_text(std::string_view text) {
  return replace_all(replace_all(replace_all(single_line(text), "&", "&amp;"), "<", "&lt;"), ">",
                     "&gt;");
}

std::string shortened(std::string_view text, std::size_t columns = 44) {
  const std::string line = single_line(text);
  std::size_t end = 0;
  for (std::size_t width = 0; end < line.size() && width < columns;) {
    const std::size_t start = end;
    next_code_point(line, end);
    width += display_width(std::string_view(line).substr(start, end - start));
  }
  return end < line.size() ? line.substr(0, end) + "…" : line;
}

double label_width(std::string_view text) { return letter_width * display_width(shortened(text)); }

class Drawing {
 public:
  explicit Drawing(const Plot& plot) : plot_(plot) {
    double low = plot.bars ? 0 : HUGE_VAL;
    double high = -low;
    for (const Plot::Series& series : plot.series) {
      for (const Plot::Point& point : series.points) {
        low = std::min({low, point.y, point.low, point.high});
        high = std::max({high, point.y, point.low, point.high});
      }
    }
    values_ = Axis::linear(low, high);
  }

  std::string draw() {
    if (!plot_.title.empty()) {
      text(page_width / 2, top_ + 8, shortened(plot_.title, 76), "middle",
           R"( font-size="14" font-weight="bold")");
      top_ += 26;
    }
    if (plot_.series.size() > 1) draw_legend();
    plot_.bars ? draw_bars() : draw_lines();
    const double middle = (top_ + bottom_) / 2;
    text((left_ + right_) / 2, bottom_ + 38, plot_.bars ? plot_.y_title : plot_.x_title, "middle");
    text(16, middle, plot_.bars ? plot_.x_title : plot_.y_title, "middle",
         fmt::format(R"svg( transform="rotate(-90 16 {:.1f})")svg", middle));
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
        R"(role="img" font-family="Helvetica, Arial, sans-serif" font-size="12" fill="{2}">)"
        "\n<title>{3}</title>\n<rect width=\"{0}\" height=\"{1}\" fill=\"white\"/>\n{4}</svg>\n",
        page_width, std::ceil(bottom_ + 50), ink,
        xml_text(plot_.title.empty() ? "By " + plot_.x_title : plot_.title), out_);
  }

 private:
  static const char* colour(std::size_t series) {
    return series_colours[series % series_colours.size()];
  }

  static std::string stroke(std::size_t series) {
    return fmt::format(R"(stroke="{}" stroke-width="2" stroke-dasharray="{}")", colour(series),
                       series_dashes[series % series_dashes.size()]);
  }

  void text(double x, double y, std::string_view words, std::string_view anchor,
            std::string_view more = "") {
    if (words.empty()) return;
    out_ += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\"{}>{}</text>\n", x, y,
                        anchor, more, xml_text(words));
  }

  void line(double x1, double y1, double x2, double y2, std::string_view pen) {
    out_ += fmt::format("<path d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\" {}/>\n", x1, y1, x2, y2, pen);
  }

  void box(double x, double y, double width, double height, std::string_view fill) {
    out_ += fmt::format(
        "<rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\" fill=\"{}\"/>\n", x, y,
        width, height, fill);
  }

  double across(const Axis& axis, double value) const {
    return left_ + (right_ - left_) * axis.fraction(value);
  }
  double up(double value) const { return bottom_ - (bottom_ - top_) * values_.fraction(value); }

  void draw_legend() {
    constexpr double margin = 30;
    double x = margin;
    for (std::size_t i = 0; i < plot_.series.size(); ++i) {
      const double width = 44 + label_width(plot_.series[i].name);
      if (x + width > page_width) {
        x = margin;
        top_ += line_height;
      }
      plot_.bars ? box(x + 12, top_ - 2, 12, 12, colour(i))
                 : line(x, top_ + 4, x + 24, top_ + 4, stroke(i));
      text(x + 29, top_ + 8, shortened(plot_.series[i].name), "start");
      x += width;
    }
    top_ += line_height + 8;
  }

  void draw_bottom_axis(const Axis& axis) {
    for (const auto& [value, label] : axis.ticks) {
      line(across(axis, value), top_, across(axis, value), bottom_, grid_pen);
      text(across(axis, value), bottom_ + 17, label, "middle");
    }
  }

  void draw_bars() {
    const double thickness = plot_.series.size() == 1 ? 14 : 10;
    const double band = thickness * plot_.series.size() + 7;
    for (const std::string& name : plot_.names) left_ = std::max(left_, 34 + label_width(name));
    // The axis's title stands along it, so a few bars are spread out to make room.
    const double pitch = std::max(band, label_width(plot_.x_title) / plot_.names.size());
    bottom_ = top_ + pitch * plot_.names.size();
    draw_bottom_axis(values_);
    for (std::size_t i = 0; i < plot_.names.size(); ++i)
      text(left_ - 6, top_ + pitch * (i + 0.5) + 4, shortened(plot_.names[i]), "end");
    const double zero = across(values_, 0);
    for (std::size_t i = 0; i < plot_.series.size(); ++i) {
      for (const Plot::Point& point : plot_.series[i].points) {
        const double y =
            top_ + pitch * (point.x + 0.5) + thickness * (i - plot_.series.size() / 2.0);
        const double end = across(values_, point.y);
        box(std::min(zero, end), y, std::abs(end - zero), thickness - 1, colour(i));
        if (point.low == point.high) continue;
        const double middle = y + (thickness - 1) / 2;
        line(across(values_, point.low), middle, across(values_, point.high), middle, ink_pen);
        for (const double edge : {point.low, point.high})
          line(across(values_, edge), middle - 3, across(values_, edge), middle + 3, ink_pen);
      }
    }
    line(zero, top_, zero, bottom_, ink_pen);
  }

  /// Marks only as many of the names as have room.
  Axis named_axis() const {
    Axis axis{-0.5, plot_.names.size() - 0.5};
    double widest = 0;
    for (const std::string& name : plot_.names)
      widest = std::max(widest, label_width(shortened(name, 16)) + 12);
    const auto step =
        static_cast<std::size_t>(std::ceil(widest * plot_.names.size() / (right_ - left_)));
    for (std::size_t i = step / 2; i < plot_.names.size(); i += step)
      axis.ticks.push_back({static_cast<double>(i), shortened(plot_.names[i], 16)});
    return axis;
  }

  Axis x_axis() const {
    if (!plot_.names.empty()) return named_axis();
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    bool whole = true;
    for (const Plot::Series& series : plot_.series) {
      for (const Plot::Point& point : series.points) {
        low = std::min(low, point.x);
        high = std::max(high, point.x);
        whole = whole && point.x == std::floor(point.x);
      }
    }
    return plot_.log_x ? Axis::log(low, high) : Axis::linear(low, high, whole);
  }

  void draw_lines() {
    constexpr std::size_t most_marked = 40;
    for (const Axis::Tick& tick : values_.ticks)
      left_ = std::max(left_, 34 + label_width(tick.label));
    bottom_ = top_ + 320;
    const Axis axis = x_axis();
    draw_bottom_axis(axis);
    for (const auto& [value, label] : values_.ticks) {
      line(left_, up(value), right_, up(value), grid_pen);
      text(left_ - 6, up(value) + 4, label, "end");
    }
    line(left_, bottom_, right_, bottom_, ink_pen);
    line(left_, top_, left_, bottom_, ink_pen);
    for (std::size_t i = 0; i < plot_.series.size(); ++i) {
      const std::vector<Plot::Point>& points = plot_.series[i].points;
      std::string path;
      for (const Plot::Point& point : points) {
        const double x = across(axis, point.x);
        path += fmt::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L', x, up(point.y));
        if (point.low != point.high) line(x, up(point.low), x, up(point.high), ink_pen);
        if (points.size() > most_marked) continue;
        out_ += fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"3\" fill=\"{}\"/>\n", x,
                            up(point.y), colour(i));
      }
      out_ += fmt::format("<path d=\"{}\" fill=\"none\" {}/>\n", path, stroke(i));
    }
  }

  static constexpr std::string_view grid_pen = R"(stroke="#e4e7eb")";
  static constexpr std::string_view ink_pen = R"(stroke="#1f2933")";

  const Plot& plot_;
  Axis values_;
  std::string out_;
  // The edges of the area in which the data is drawn.
  double top_ = 16;
  double bottom_ = 0;
  double left_ = 0;
  double right_ = page_width - 30;
};

}  // namespace

std::string to_svg(const Table& table, const Figure& figure) {
  const Plot plot = plot_of(table, figure);
  return Drawing(plot).draw();
}

}  // namespace fstore
