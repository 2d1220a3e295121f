# genaware's own image, for the init container and the ephemeral one:
#   docker build -t genaware:0.2.0 -f packaging/images/Dockerfile build/packages
FROM alpine:3.22
ADD genaware-0.2.0-linux.tar.gz /opt/
ENV PATH=/opt/genaware:$PATH
# The user of Microsoft's images. Only a process's own user, or root, can attach to it.
USER 1654
ENTRYPOINT ["genaware"]
