// Preloaded, this adds one byte to the file $LAUNCH_LOG for each kernel that the driver accepts.
// It wraps the driver's own entry point, so the count is independent of the library's statistics.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef int Launch(void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *, void **, void **);

int cuLaunchKernel(void *function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
                   unsigned shared, void *stream, void **params, void **extra) {
  static Launch *launch;  // the library launches under a lock
  static int file = -1;
  if (!launch) {
    launch = (Launch *)dlsym(RTLD_NEXT, "cuLaunchKernel");
    // The probe's launches are not the notebook's.
    if (strcmp(program_invocation_short_name, "gpuprobe") != 0) file = open(getenv("LAUNCH_LOG"), O_WRONLY | O_APPEND);
  }
  int status = launch(function, gx, gy, gz, bx, by, bz, shared, stream, params, extra);
  if (status == 0 && file >= 0 && write(file, ".", 1) != 1) abort();
  return status;
}
