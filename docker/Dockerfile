# Any Debian or Ubuntu image with Go 1.26 in /usr/local/go will do.
ARG BASE=golang:1.26.8-bookworm
FROM ${BASE}

RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates gcc libc6-dev python3-venv tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 --shell /bin/bash ppoly \
    && install --directory --owner ppoly --group ppoly /home/ppoly/notebooks

# NVIDIA's container runtime reads the last variable, and mounts the driver.
ENV HOME=/home/ppoly GOPATH=/home/ppoly/go GOTOOLCHAIN=local SHELL=/bin/bash \
    PATH=/home/ppoly/go/bin:/usr/local/go/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER ppoly
COPY --chown=ppoly:ppoly . /home/ppoly/piecewise
RUN cd ~/piecewise && go mod download && go install ./cmd/ppoly

# With gonb the build fails unless GoNB is installed; builtin leaves it out.
ARG KERNEL=gonb
ARG GOPROXY
ENV PPOLY_KERNEL=${KERNEL}
RUN PIP_NO_CACHE_DIR=1 PIP_CONSTRAINT=~/piecewise/docker/constraints.txt ppoly install -cuda

WORKDIR /home/ppoly/notebooks
VOLUME /home/ppoly/notebooks
EXPOSE 8888
ENTRYPOINT ["tini", "-g", "--"]
CMD ["ppoly", "lab", ".", "--", "--ip=0.0.0.0", "--port=8888", "--no-browser"]
