FROM gcr.io/oss-fuzz-base/base-builder
COPY . $SRC/flipdrop
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/flipdrop
