# One image for every service.
FROM docker.io/library/python:3.13-slim-bookworm AS build
RUN python -m venv /opt/whist
COPY requirements.txt /source/
RUN /opt/whist/bin/pip install --no-cache-dir -r /source/requirements.txt
COPY . /source
RUN /opt/whist/bin/pip install --no-cache-dir --no-deps /source

FROM docker.io/library/python:3.13-slim-bookworm
COPY --from=build /opt/whist /opt/whist
ENV PATH=/opt/whist/bin:$PATH
USER 10001:10001
ENTRYPOINT ["whist"]
