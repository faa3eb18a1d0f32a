// Lines of samples, cut in tiles: one for each team. The last tile is filled up from the extension.
// Macro: ALONG, the step from sample to sample if that is 1 or -1, and otherwise 0.
#pragma once
#include "state.cuh"

constexpr int Tile = Team * Items;

enum Extension { Zeros, Clamped, Wrapped, Mirrored, Reflected };

// Returns which of n samples stands at position j.
__device__ inline i64 extended_index(i64 j, i64 n, i64 extension, i64 period) {
  if (extension == Clamped) return j < 0 ? 0 : n - 1;
  if (j < -period || j >= period) j %= period;
  if (j < 0) j += period;
  return j < n ? j : period - j - (extension == Reflected);
}

#define LINES_PARAMS i64 count, i64 n, i64 origin, i64 across, i64 along, i64 extension, i64 period, i64 lead, i64 tiles
#define LINES                                     \
  __shared__ double stage[THREADS * (Items + 1)]; \
  const Lines lines{count, n, origin, across, ALONG ? ALONG : along, extension, period, lead, tiles, stage}

struct Lines {
  i64 count, n, origin, across, along, extension, period, lead, tiles;
  double* stage;

  // Coalesced access needs a tile's samples interleaved across the team (dealt), and the recurrence needs consecutive
  // ones in each thread (in_run). These give a thread's sample k in either order, padded to avoid bank conflicts.
  __device__ double& in_run(int k) const { return stage[threadIdx.x * (Items + 1) + k]; }
  __device__ double& dealt(int k) const {
    unsigned j = k * Team + team_lane();
    return stage[(threadIdx.x - team_lane()) * (Items + 1) + j + j / Items];
  }

  // Finds a team's line and tile, with per_line tiles in a line, such that neighbouring teams read neighbouring memory.
  // Surplus teams repeat the last one's work, since shuffles need the whole warp, and get false.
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
    int inside = room(tile);
#pragma unroll
    for (int k = 0; k < Items; k++) x[k] = k * Team < inside ? src[(first + k * Team) * along] : 0;
    bool extended = extension != Zeros && inside <= Tile - Team;
    if (Team == 1 && !extended) return;
    if (Team > 1) __syncwarp();
#pragma unroll
    for (int k = 0; k < Items; k++) dealt(k) = x[k];
#pragma unroll 1
    for (int k = (inside + Team - 1) / Team; extended && k < Items; k++) {
      i64 j = first + k * Team;
      if (j >= -lead && j < tiles * Tile + lead) dealt(k) = src[extended_index(j, n, extension, period) * along];
    }
    if (Team > 1) __syncwarp();
#pragma unroll
    for (int k = 0; k < Items; k++) x[k] = in_run(k);
  }

  __device__ void store(double* __restrict__ dst, const double* y, i64 line, i64 tile, bool wanted) const {
    if (Team > 1) {
      __syncwarp();
#pragma unroll
      for (int k = 0; k < Items; k++) in_run(k) = y[k];
      __syncwarp();
    }
    int inside = wanted ? room(tile) : 0;
    dst += origin + line * across + (tile * Tile + team_lane()) * along;
#pragma unroll
    for (int k = 0; k < Items; k++)
      if (k * Team < inside) dst[k * Team * along] = Team > 1 ? dealt(k) : y[k];
  }

  // Returns how many samples of the line remain from this thread's first interleaved sample, at most Tile.
  __device__ int room(i64 tile) const { return tile < 0 ? 0 : (int)max(min(n - tile * Tile - team_lane(), (i64)Tile), 0LL); }
};
