#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

// The only door to oneTBB. To keep results the same on any number of threads, work is cut into
// pieces that depend on the data alone, and the pieces' results are combined in order.

namespace fstore {

/// Runs `work` on at most that many threads, the calling one included. 0 sets no limit.
void with_threads(std::size_t threads, const std::function<void()>& work);

/// Calls `work(i)` for each i below `count`, on any thread. Rethrows a failure.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

/// Calls `work(begin, end)` for consecutive ranges of `step` items; `begin / step` numbers them.
void parallel_ranges(std::size_t count, std::size_t step,
                     const std::function<void(std::size_t, std::size_t)>& work);

/// Work that another thread may do while the caller goes on. If none has, `wait` does it.
class Background {
 public:
  Background();

  /// Waits for the work to stop, and drops any failure of it.
  ~Background();

  void start(std::function<void()> work);

  /// Rethrows a failure.
  void wait();

 private:
  struct Group;
  std::unique_ptr<Group> group_;  // made on first use, because starting oneTBB takes a millisecond
};

/// Runs `here` on the calling thread while others start on `elsewhere`, then helps to finish it.
void alongside(const std::function<void()>& here, const std::function<void()>& elsewhere);

std::size_t thread_count();

/// A number below `thread_count()` that no other thread of the same parallel call has.
std::size_t thread_slot();

/// One T per thread, made on first use. Hold none across a nested parallel call.
template <class T>
class PerThread {
 public:
  explicit PerThread(std::function<T()> make) : make_(std::move(make)), slots_(thread_count()) {}

  T& local() {
    auto& slot = slots_[thread_slot()];
    if (!slot) slot.reset(new T(make_()));  // NOLINT(modernize-make-unique): T need not move
    return *slot;
  }

  /// Visits those made so far. Not while threads use them.
  template <class Visit>
  void each(Visit visit) {
    for (auto& slot : slots_) {
      if (slot) visit(*slot);
    }
  }

 private:
  std::function<T()> make_;
  std::vector<std::unique_ptr<T>> slots_;
};

/// Streams batches through three stages. `read(batch)` fills a new batch and says whether it holds
/// anything. It and `write(batch)` stay on the calling thread, so both may use SQLite, while other
/// threads run `work(batch)` on the batch between them.
template <class Batch, class Read, class Work, class Write>
void stream_batches(Read read, Work work, Write write) {
  const auto next = [&] {
    auto batch = std::make_unique<Batch>();
    return read(*batch) ? std::move(batch) : nullptr;
  };
  std::unique_ptr<Batch> done;
  for (std::unique_ptr<Batch> current = next(); current;) {
    std::unique_ptr<Batch> following;
    alongside(
        [&] {
          if (done) write(*done);
          following = next();
        },
        [&] { work(*current); });
    done = std::move(current);
    current = std::move(following);
  }
  if (done) write(*done);
}

}  // namespace fstore
