FROM gcr.io/oss-fuzz-base/base-builder:v1
RUN apt-get update && apt-get install -y pkg-config libcbor-dev libmd-dev libyaml-dev zlib1g-dev \
    libdw-dev libiberty-dev libzstd-dev libarchive-dev libbz2-dev liblzma-dev nettle-dev
COPY . $SRC/profcheck
WORKDIR $SRC/profcheck
RUN echo 'exec .clusterfuzzlite/build.sh' >$SRC/build.sh
