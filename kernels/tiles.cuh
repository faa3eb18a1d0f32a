// Lines of samples, cut in tiles. A team of threads within a warp shares a tile, and each holds Items samples in a row.
// The last tile is filled up from the extension. Macros: LOG_TEAM, LOG_ITEMS.
#pragma once
#include "common.cuh"

constexpr int Team = 1 << LOG_TEAM, Items = 1 << LOG_ITEMS, Tile = Team * Items;

enum Extension { Zeros, Clamped, Wrapped, Mirrored, Reflected };

// Returns which of n samples stands at position j.
__device__ __noinline__ i64 fold(i64 j, i64 n, i64 extension, i64 period) {
  if (extension == Clamped) return j < 0 ? 0 : n - 1;
  if (j < -period || j >= period) j %= period;
  if (j < 0) j += period;
  return j < n ? j : period - j - (extension == Reflected);
}

__device__ inline int team_lane() { return threadIdx.x % Team; }

// Turns samples that are dealt round the team, as memory wants them, into a run for each thread, or back.
template <bool ToRuns>
__device__ inline void regroup(double* x, double* stage) {
  if (Team == 1) return;
  double* shared = stage + (threadIdx.x - team_lane()) * (Items + 1);  // padded, to spread over the banks
  auto place = [&](bool runs, int k) -> double& {
    int dealt = k * Team + team_lane();
    return shared[runs ? team_lane() * (Items + 1) + k : dealt + dealt / Items];
  };
  __syncwarp();
#pragma unroll
  for (int k = 0; k < Items; k++) place(!ToRuns, k) = x[k];
  __syncwarp();
#pragma unroll
  for (int k = 0; k < Items; k++) x[k] = place(ToRuns, k);
}

#define LINES_PARAMS i64 count, i64 n, i64 origin, i64 across, i64 along, i64 extension, i64 period, i64 lead, i64 tiles
#define LINES                                                             \
  __shared__ double stage[Team > 1 ? THREADS * (Items + 1) : 1]; \
  const Lines lines{count, n, origin, across, along, extension, period, lead, tiles, stage}

struct Lines {
  i64 count, n, origin, across, along, extension, period, lead, tiles;
  double* stage;

  // Finds a team's place among so many tiles of each line, such that neighbouring teams read neighbouring memory.
  // Spare teams repeat the last one's work, since shuffles need the whole warp, and get false.
  __device__ bool locate(i64 thread, i64 per_line, i64& line, i64& tile) const {
    i64 team = min(thread / Team, count * per_line - 1);
    if (across == 1) {
      tile = team / count, line = team - tile * count;
    } else {
      line = team / per_line, tile = team - line * per_line;
    }
    return team == thread / Team;
  }

  __device__ void load(double* x, const double* __restrict__ src, i64 line, i64 tile) const {
    src += origin + line * across;
    i64 first = tile * Tile + team_lane();
    if (tile >= 0 && (tile + 1) * Tile <= n) {
#pragma unroll
      for (int k = 0; k < Items; k++) x[k] = src[(first + k * Team) * along];
    } else {
#pragma unroll
      for (int k = 0; k < Items; k++) {
        i64 j = first + k * Team;
        bool inside = j >= 0 && j < n, extended = extension != Zeros && j >= -lead && j < tiles * Tile + lead;
        x[k] = inside || extended ? src[(inside ? j : fold(j, n, extension, period)) * along] : 0;
      }
    }
    regroup<true>(x, stage);
  }

  __device__ void store(double* __restrict__ dst, double* y, i64 line, i64 tile, bool wanted) const {
    regroup<false>(y, stage);
    i64 first = tile * Tile + team_lane();
    int room = wanted ? (int)min(n - first, (i64)Tile) : 0;
    dst += origin + line * across + first * along;
#pragma unroll
    for (int k = 0; k < Items; k++)
      if (k * Team < room) dst[k * Team * along] = y[k];
  }
};
