FROM maven:3-eclipse-temurin-25 AS build
WORKDIR /source
COPY . .
RUN mvn -B -DskipTests -pl hosts/distribution -am package \
    && mkdir /opt/plimsoll \
    && tar -xzf hosts/distribution/target/plimsoll-*-Linux-*.tar.gz --strip-components=1 -C /opt/plimsoll

FROM debian:12-slim
COPY --from=build /opt/plimsoll /opt/plimsoll
# Falco's chart can set no variables, so the heap follows the memory limit. Where there is no limit,
# compressed pointers cap it at a size that the class-data archive fits.
ENV JAVA_OPTS="-XX:MaxRAMPercentage=60 -XX:+UseCompressedOops -XX:+ExitOnOutOfMemoryError"
ENV LANG=C.UTF-8
ENV PLIMSOLL_CDS_DIR=/opt/plimsoll/cds
# The chart runs `/meta-collector run`. The archive is made now, while the root can be written.
RUN ln -s /opt/plimsoll/bin/plimsoll /meta-collector \
    && PLIMSOLL_CDS=wait /meta-collector --version \
    && test -f /opt/plimsoll/cds/*.jsa
USER 1000:1000
EXPOSE 8080 8081 45000
ENTRYPOINT ["/opt/plimsoll/bin/plimsoll"]
CMD ["--help"]
