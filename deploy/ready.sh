# The health check of the services and the edge. It is bash, since their images have no curl.
exec 3<>/dev/tcp/127.0.0.1/9400 || exit 1
printf 'GET /ready HTTP/1.0\r\n\r\n' >&3
read -r _ status _ <&3
[[ $status == 200 ]]
