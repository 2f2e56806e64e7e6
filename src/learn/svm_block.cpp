#include "learn/svm_block.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/monitor.h"
#include "base/numbers.h"
#include "base/random.h"
#include "learn/logistic_step.h"

namespace fstore {

namespace {

/// Every row has the constant feature, and a large one slows coordinate descent. So within a pass
/// the feature's square is taken to be this smaller value, and the bias catches up between passes.
/// That is a proximal point method, which has the same optimum. The lower limits keep the bias from
/// oscillating.
float bias_step_for(const SvmSettings& settings, std::size_t rows) {
  const float square = settings.bias * settings.bias;
  return std::min(square, std::max({0.1F, square / 10, 100 / (settings.cost * rows)}));
}

}  // namespace

TrainingRows::TrainingRows(const Examples& examples, Indices chosen)
    : rows(std::move(chosen)),
      frequencies(examples.matrix.column_sizes(rows)),
      levels(rows.size() + 1) {
  const Labels labels = examples.labels.select(rows);
  sizes = labels.sizes();
  single_label = labels.single();
  for (const std::uint32_t row : rows) total += examples.matrix[row].size();
  for (std::size_t n = 0; n < levels.size(); ++n) levels[n] = std::log1p(n / scaling_smoothing);
}

template <int Width>
SvmBlock<Width>::SvmBlock(const Examples& examples, const SvmSettings& settings)
    : examples_(examples),
      settings_(settings),
      rows_(examples.matrix.rows()),
      bias_step_(bias_step_for(settings, rows_.size())),
      squares_(rows_.size(), (settings.scaled ? 1 : 0) + bias_step_) {
  for (std::size_t row = 0; row < rows_.size() && !settings.scaled; ++row) {
    for (const Entry entry : examples.matrix[row]) squares_[row] += entry.value * entry.value;
  }
}

template <int Width>
void SvmBlock<Width>::start(std::span<const std::uint32_t> categories) {
  categories_.assign(categories.begin(), categories.end());
  Vector negative = Vector::Zero();
  std::fill_n(negative.begin(), categories.size(), -1);
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    rows_[row] = {Vector::Zero(), negative, Vector::Ones()};
    for (const std::uint32_t category : examples_.labels.of_row[row]) {
      const auto lane = std::ranges::find(categories, category);
      if (lane != categories.end()) rows_[row].sign[lane - categories.begin()] = 1;
    }
  }
}

template <int Width>
void SvmBlock<Width>::read_duals(const Grid<float>& duals) {
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    for (std::size_t lane = 0; lane < categories_.size(); ++lane)
      rows_[row].alpha[lane] = duals[row][categories_[lane]];
  }
}

template <int Width>
void SvmBlock<Width>::write_duals(Grid<float>& duals) const {
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    for (std::size_t lane = 0; lane < categories_.size(); ++lane)
      duals[row][categories_[lane]] = rows_[row].alpha[lane];
  }
}

template <int Width>
void SvmBlock<Width>::fit(const TrainingRows& training, float tolerance) {
  table_.reset(examples_.matrix.columns());
  if (settings_.scaled) fit_scaling(training);
  fit_balance(training);
  bias_ = 0;
  for (const std::uint32_t row : training.rows) {
    RowState& state = rows_[row];
    state.shrink[0] = NAN;  // computed when the row is first visited
    if (state.alpha.maxCoeff() == 0) continue;
    state.shrink = shrink_of(examples_.matrix[row]);
    add_row(row, state.alpha * state.sign);
    bias_ += state.alpha * state.sign * (settings_.bias * settings_.bias);
  }
  descend(training.rows, tolerance);
}

template <int Width>
void SvmBlock<Width>::fit_balance(const TrainingRows& training) {
  positive_cost_ = settings_.cost;
  rarity_ = 0;
  if (!settings_.balanced) return;
  const double largest = std::max(std::ranges::max(training.sizes), 1U);
  for (std::size_t lane = 0; lane < categories_.size(); ++lane) {
    const double size = std::max(training.sizes[categories_[lane]], 1U);
    // Binary problems are not reweighted: their one lane is the first class, rare or not.
    if (training.sizes.size() > 2 || !training.single_label) {
      positive_cost_[lane] *= std::sqrt(std::max(1.0, (training.rows.size() - size) / size));
    }
    if (!training.single_label) rarity_[lane] = 0.05 * std::log(largest / size);
  }
}

template <int Width>
void SvmBlock<Width>::fit_scaling(const TrainingRows& training) {
  // The table first holds each feature's document count in the category, and then its r².
  present_.assign(table_.size(), 0);
  Eigen::Array<double, Width, 1> inside = Eigen::Array<double, Width, 1>::Zero();
  for (const std::uint32_t row : training.rows) {
    const Vector member = rows_[row].sign.max(0);
    if (member.maxCoeff() == 0) continue;
    Kernel::count(examples_.matrix[row], member, table_);
    std::uint16_t lanes = 0;
    for (int lane = 0; lane < Width; ++lane) lanes |= member[lane] != 0 ? 1U << lane : 0;
    for (const Entry entry : examples_.matrix[row]) present_[entry.column] |= lanes;
    inside += member.template cast<double>() * examples_.matrix[row].size();
  }
  const double prior = scaling_smoothing * table_.size();
  for (int lane = 0; lane < Width; ++lane) {
    offsets_[lane] = std::log((training.total - inside[lane] + prior) / (inside[lane] + prior));
  }

  const auto scale_of = [&](std::uint32_t a, std::uint32_t frequency, int lane) {
    return ScaledLane::of_scale(
        scaling_floor +
        std::abs(training.levels[a] - training.levels[frequency - a] + offsets_[lane]));
  };
  std::vector<Vector> absent(training.levels.size(), Vector::Constant(NAN));  // by frequency
  for (std::size_t feature = 0; feature < table_.size(); ++feature) {
    const std::uint32_t frequency = training.frequencies[feature];
    if (std::isnan(absent[frequency][0])) {
      for (int lane = 0; lane < Width; ++lane)
        absent[frequency][lane] = scale_of(0, frequency, lane);
    }
    const Vector counts = table_[feature];
    table_[feature] = absent[frequency];
    for (std::uint32_t lanes = present_[feature]; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      table_[feature][lane] = scale_of(static_cast<std::int32_t>(counts[lane]), frequency, lane);
    }
  }
}

template <int Width>
Lanes<Width> SvmBlock<Width>::dot(SparseRow row) const {
  return settings_.scaled ? Kernel::dot_weights(row, table_) : Kernel::dot(row, table_);
}

template <int Width>
Lanes<Width> SvmBlock<Width>::shrink_of(SparseRow row) const {
  if (!settings_.scaled) return Vector::Ones();
  return Kernel::dot_scales(row, table_).unaryExpr([](float squares) {
    return shrink_factor(squares);
  });
}

template <int Width>
void SvmBlock<Width>::add_row(std::uint32_t row, const Vector& step) {
  if (settings_.scaled) {
    Kernel::add_scaled(examples_.matrix[row], step * rows_[row].shrink, table_);
  } else {
    Kernel::add(examples_.matrix[row], step, table_);
  }
}

/// What the squared hinge adds to the diagonal of the dual problem: 1 / 2C.
template <int Width>
Lanes<Width> SvmBlock<Width>::diagonal_of(const RowState& state) const {
  return 0.5F / (settings_.cost + state.sign.max(0) * (positive_cost_ - settings_.cost));
}

/// The optimal change to one row's dual variables, with all the others held fixed.
template <int Width>
Lanes<Width> SvmBlock<Width>::step_for(std::uint32_t row, const Vector& margin) const {
  const RowState& state = rows_[row];
  const Vector used = state.sign.abs();
  if (settings_.loss == Loss::logistic) {
    return used * logistic_step<Width>(state.alpha, margin, squares_[row], settings_.cost);
  }
  const Vector diagonal = diagonal_of(state);
  return ((used - margin - diagonal * state.alpha) / (diagonal + squares_[row])).max(-state.alpha);
}

/// With a high C, similar rows with different labels make their duals creep in one direction for
/// thousands of passes. This does an exact line search along the direction from the `earlier`
/// snapshot to the current duals, and stores a new snapshot in `earlier`.
template <int Width>
void SvmBlock<Width>::extrapolate(const Indices& rows, std::vector<Snapshot>& earlier) {
  std::vector<Snapshot> now;
  for (const std::uint32_t row : rows) {
    const RowState& state = rows_[row];
    const Vector margin = state.sign * (dot(examples_.matrix[row]) * state.shrink + bias_);
    now.push_back({state.alpha, state.sign.abs() - margin - diagonal_of(state) * state.alpha});
  }
  Vector slope = Vector::Zero();
  Vector curvature = Vector::Zero();
  for (std::size_t i = 0; i < earlier.size(); ++i) {
    const Vector direction = now[i].alpha - earlier[i].alpha;
    slope += direction * now[i].gradient;
    curvature += direction * (earlier[i].gradient - now[i].gradient);
  }
  const Vector length = (slope > 0 && curvature > 0).select(slope / curvature, Vector::Zero());
  for (std::size_t i = 0; i < earlier.size(); ++i) {
    RowState& state = rows_[rows[i]];
    const Vector step = (length * (now[i].alpha - earlier[i].alpha)).max(-state.alpha);
    state.alpha += step;
    add_row(rows[i], step * state.sign);
    bias_ += step * state.sign * bias_step_;
  }
  earlier = std::move(now);
}

template <int Width>
void SvmBlock<Width>::descend(const Indices& rows, float tolerance) {
  constexpr int most_passes = 10000;
  constexpr int passes_per_jump = 25;
  constexpr int passes_at_rest = 2;
  constexpr float safe_margin = 1.1;
  const float least_step = 0.1F * tolerance * std::min(settings_.cost, 1.0F);
  Random random(settings_.seed);
  std::vector<int> next_pass(rows_.size());
  Indices active;
  const float pull = 1 - ratio(bias_step_, settings_.bias * settings_.bias);
  Vector anchor = bias_;
  std::vector<Snapshot> earlier;
  for (int pass = 0; pass < most_passes; ++pass) {
    check_cancelled();
    active.clear();
    std::ranges::copy_if(rows, std::back_inserter(active),
                         [&](std::uint32_t row) { return next_pass[row] <= pass; });
    random.shuffle(active);
    Vector moved = Vector::Zero();
    Vector length = Vector::Zero();
    for (std::size_t i = 0; i < active.size(); ++i) {
      prefetch(active[std::min(i + 1, active.size() - 1)]);
      const std::uint32_t row = active[i];
      RowState& state = rows_[row];
      if (std::isnan(state.shrink[0])) state.shrink = shrink_of(examples_.matrix[row]);
      const Vector margin = state.sign * (dot(examples_.matrix[row]) * state.shrink + bias_);
      const Vector step = step_for(row, margin);
      // For a row with a large norm, even a small step changes the weights a lot.
      if (step.abs().maxCoeff() * std::max(1.0F, squares_[row] / 2) > least_step) {
        state.alpha += step;
        moved += step.square();
        add_row(row, step * state.sign);
        bias_ += step * state.sign * bias_step_;
      } else if (state.alpha.maxCoeff() == 0 &&
                 (margin - safe_margin * state.sign.abs()).minCoeff() >= 0) {
        next_pass[row] = pass + 1 + passes_at_rest;
      }
      length += state.alpha.square();
    }
    const Vector drift = pull * (bias_ - anchor);
    if ((moved <= tolerance * tolerance * length).all() && (drift.square() <= tolerance).all())
      return;
    anchor = bias_;
    bias_ += drift;
    if (settings_.loss == Loss::squared_hinge && (pass + 1) % passes_per_jump == 0)
      extrapolate(rows, earlier);
  }
  fail("the fit did not converge in {} passes; lower the cost or raise the tolerance", most_passes);
}

/// Rows come in random order, so the processor cannot foresee the next.
template <int Width>
void SvmBlock<Width>::prefetch(std::uint32_t row) const {
  const auto fetch = [](const void* start, std::size_t bytes) {
    for (std::size_t at = 0; at < bytes; at += 64)
      __builtin_prefetch(static_cast<const char*>(start) + at);
  };
  fetch(&rows_[row], sizeof(RowState));
  fetch(examples_.matrix[row].data(),
        std::min<std::size_t>(examples_.matrix[row].size_bytes(), 1024));
}

template <int Width>
void SvmBlock<Width>::score(const Indices& rows, Scores& scores) const {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const SparseRow row = examples_.matrix[rows[i]];
    const Vector score = dot(row) * shrink_of(row) + bias_ + rarity_;
    for (std::size_t lane = 0; lane < categories_.size(); ++lane)
      scores[i][categories_[lane]] = score[lane];
  }
}

template <int Width>
BlockWeights SvmBlock<Width>::result() const {
  const std::uint32_t used = categories_.size();
  // A lane with a scale but no weight reads as a subnormal float, and must not count as a weight.
  const float least = std::max(settings_.prune, std::numeric_limits<float>::min());
  const Vector biases = bias_ + rarity_;
  BlockWeights result{categories_};
  result.biases.assign(biases.begin(), biases.begin() + used);
  result.offsets.assign(offsets_.begin(), offsets_.begin() + used);
  (settings_.scaled ? result.cells.starts : result.weights.starts).reserve(table_.size() + 1);
  if (settings_.scaled) result.cells.items.reserve(table_.size() * 3);

  for (std::size_t feature = 0; feature < table_.size(); ++feature) {
    const Vector& weights = table_[feature];
    std::uint32_t weighty = 0;  // a bit per lane
    for (int lane = 0; lane < Width; ++lane)
      weighty |= std::abs(weights[lane]) > least ? 1U << lane : 0;
    if (!settings_.scaled) {
      for (; weighty != 0; weighty &= weighty - 1) {
        const int lane = std::countr_zero(weighty);
        result.weights.items.push_back({categories_[lane], weights[lane]});
      }
      result.weights.end_row();
      continue;
    }
    for (std::uint32_t kept = weighty | present_[feature]; kept != 0; kept &= kept - 1) {
      const int lane = std::countr_zero(kept);
      const float weight = (weighty >> lane & 1) != 0 ? ScaledLane::weight(weights[lane]) : 0;
      result.cells.items.push_back(
          {categories_[lane], ScaledCell::pack(weight, ScaledLane::scale(weights[lane]))});
    }
    result.cells.end_row();
  }
  return result;
}

template class SvmBlock<1>;
template class SvmBlock<wide>;

}  // namespace fstore
