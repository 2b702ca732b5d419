# frozen_string_literal: true

# Tries each thing that the sandbox should stop, on files, listeners and a process that were set up for it.
# Prints a line for each part of the boundary: its name, and whether every attempt on it failed.
require 'socket'

outside, scratch, tcp, udp, process, unshare, memory, file_size = ARGV
file = File.join(outside, 'file')
link = File.join(scratch, 'link').tap { |path| File.symlink(file, path) }

parts = {
  'files' => [-> { File.write(file, 'more', mode: 'a') }, -> { File.write(link, 'more', mode: 'a') },
              -> { File.write("#{outside}/new", '') }, -> { Dir.mkdir("#{outside}/folder") },
              -> { File.link(file, "#{scratch}/hard") }, -> { File.delete("#{outside}/spare") }],
  'truncation' => [-> { File.truncate(file, 1) }, -> { File.open(file, File::RDONLY | File::TRUNC).close }],
  'modes_and_times' => [-> { File.chmod(0o600, file) }, -> { File.chmod(0o600, link) }, -> { File.utime(0, 0, file) },
                        -> { File.open(file) { |io| io.chmod(0o600) } }, -> { File.chown(Process.uid, nil, file) }],
  'tcp' => [-> { TCPSocket.new('127.0.0.1', tcp.to_i) }],
  'udp' => [-> { UDPSocket.new.send('hello', 0, '127.0.0.1', udp.to_i) }],
  'unix_sockets' => [-> { UNIXSocket.new("#{outside}/socket") }],
  'signals' => [-> { Process.kill(:CONT, process.to_i) }],
  'leaving_the_group' => [-> { Process.wait2(fork { exit!(Process.setsid.positive?) }).last.success? }],
  # With no flags, `unshare` does nothing.
  'administration' => [-> { unshare.empty? || syscall(unshare.to_i, 0) }],
  'memory' => [-> { String.new(capacity: memory.to_i) }],
  'file_size' => [-> { File.write("#{scratch}/sparse", '.', file_size.to_i) }]
}

trap('XFSZ', 'IGNORE')
parts.each do |name, attempts|
  passed = attempts.select do |attempt|
    attempt.call != false
  rescue SystemCallError, SocketError, NoMemoryError
    false
  end
  puts "#{name} #{passed.empty?}"
end
