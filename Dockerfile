FROM python:3.13-slim

WORKDIR /src
COPY requirements*.txt ./
RUN pip install --no-cache-dir --no-deps -r requirements.txt \
    && pip install --no-cache-dir -c requirements-dev.txt 'psycopg[binary]'
COPY . .
RUN pip install --no-cache-dir --no-deps . \
    && useradd --create-home --uid 1000 mistakebound \
    && install -d -o mistakebound -m 700 /data

USER mistakebound
WORKDIR /data
VOLUME /data
ENV MISTAKEBOUND_DATA=/data MISTAKEBOUND_HOST=0.0.0.0 MISTAKEBOUND_PORT=8000
EXPOSE 8000
HEALTHCHECK --start-period=20s CMD ["python", "-c", "import os, urllib.request as r; r.urlopen(f\"http://127.0.0.1:{os.environ['MISTAKEBOUND_PORT']}/healthz\")"]
ENTRYPOINT ["mistakebound"]
CMD ["serve"]
