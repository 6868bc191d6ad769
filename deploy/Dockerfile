# One image for every service.
FROM docker.io/library/python:3.13-slim-bookworm AS build
RUN python -m venv /opt/whist
COPY requirements.txt /source/
RUN /opt/whist/bin/pip install --no-cache-dir -r /source/requirements.txt
COPY . /source
# Modes are set here, since the files of a clone may be private to its owner.
RUN /opt/whist/bin/pip install --no-cache-dir --no-deps /source \
    && /opt/whist/bin/pip uninstall --yes pip setuptools \
    && install -m 644 /source/deploy/ready.sh / \
    && chmod -R u+w,go=rX /opt/whist

FROM docker.io/library/python:3.13-slim-bookworm
COPY --from=build /opt/whist /opt/whist
COPY --from=build /ready.sh /
ENV PATH=/opt/whist/bin:$PATH \
    WHIST_LISTEN=0.0.0.0:7400 \
    WHIST_WEB_LISTEN=0.0.0.0:7480 \
    WHIST_MONITORING_LISTEN=0.0.0.0:9400
EXPOSE 7400 7480 9400
USER 10001:10001
ENTRYPOINT ["whist"]
