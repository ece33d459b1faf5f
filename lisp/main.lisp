;;;; The entry point:  sbcl --script main.lisp PARENT-PID MODE SOURCE
;;;;
;;;;   plain    serve requests with CCGlab loaded as its own launcher loads it
;;;;   shards   serve requests with CCGlab loaded over the compact chart
;;;;
;;;; SOURCE is the user's bin/ccg.lisp. It goes into the package LAB, so in these files every
;;;; name written lab::name is CCGlab's.

(defpackage :lab (:use :common-lisp))
(defpackage :bridge (:use :common-lisp))
(in-package :bridge)

(defvar *folder* (make-pathname :name nil :type nil :defaults *load-truename*))

(defmacro quietly (&body body)
  `(handler-bind (((or warning sb-ext:compiler-note) #'muffle-warning))
     ,@body))

(defun load-driver (&rest names)
  (dolist (name names)
    (load (make-pathname :name name :type "lisp" :defaults *folder*))))

(defun exit-with-parent (parent)
  "Stop as soon as PARENT is gone, even in the middle of a long job."
  (sb-ext:schedule-timer
   (sb-ext:make-timer
    (lambda ()
      (unless (= parent (sb-alien:alien-funcall
                         (sb-alien:extern-alien "getppid" (function sb-alien:int))))
        (sb-ext:exit :code 1 :abort t))))
   0.5 :repeat-interval 0.5))

(defun load-plainly (source)
  ;; CCGlab asks its LALR add-on for a parser while it loads. Python compiles the grammars instead.
  (setf (fdefinition 'lab::make-parser) (constantly '(defun lab::no-text-parser ())))
  (let ((*package* (find-package :lab)))
    (load source :external-format '(:utf-8 :replacement #\?)))
  (load-driver "server" "training" "ranking"))

(destructuring-bind (parent mode source) (rest sb-ext:*posix-argv*)
  (exit-with-parent (parse-integer parent))
  (let ((source (sb-ext:parse-native-namestring source))
        (*standard-output* (make-broadcast-stream)))
    (quietly
      (cond ((string= mode "plain") (load-plainly source))
            (t (load-driver "loading")
               (funcall 'load-over-chart source))))
    (funcall 'serve sb-sys:*stdin* sb-sys:*stdout*)))
