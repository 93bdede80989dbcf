FROM python:3.12-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/evotrail \
    && /opt/evotrail/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.12-slim
COPY --from=build /opt/evotrail /opt/evotrail
RUN useradd --create-home --uid 1000 analyst
ENV PATH="/opt/evotrail/bin:${PATH}"
# Any user id may run it, and only this folder is writable for all.
ENV HOME=/tmp
USER 1000
WORKDIR /data
ENTRYPOINT ["evotrail"]
CMD ["--help"]
